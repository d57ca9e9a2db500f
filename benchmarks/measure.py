"""Clocks and memory gauges for CPython and for the page."""

import os
import statistics
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import browsers

REPEATS = 5
ENOUGH = 6.0  # Seconds. Work that has already taken this long is not repeated again.
BRIEF, MOST_REPEATS = 1.5, 25  # Brief work is noisy, so it is repeated for this many seconds.
MEGABYTE = 1e6
PROBES = Path(__file__).with_name("probes.js")


def median(sample):
    """The median of `sample(repeat)`, a time in seconds. Each repeat should use new draws."""
    times = []
    while len(times) < MOST_REPEATS and sum(times) < (ENOUGH if len(times) < REPEATS else BRIEF):
        times.append(sample(len(times)))
    return statistics.median(times)


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def peak_allocated(work):
    """The most megabytes that `work` holds at once."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / MEGABYTE


def command(*arguments):
    """Seconds for one `biasvariance` command, from starting Python to its exit."""
    line = [sys.executable, "-m", "biasvariance", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return seconds(subprocess.run, line, env=environment, check=True, stdout=subprocess.DEVNULL)


def open_page(browser, address):
    page = browser.new_page(viewport=browsers.LAPTOP)
    page.add_init_script(path=PROBES)
    time.sleep(1)  # The browser is still busy with its new window.
    page.goto(address)
    browsers.settle(page)
    return page


def page_megabytes(page):
    return page.evaluate("probes.memory()") / MEGABYTE


def markdown(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in lines)


def duration(time):
    return f"{time:.2f} s" if time >= 1 else f"{1000 * time:.0f} ms"


def against(figure, goal, met):
    """A figure and its goal as table cells, with a miss in bold."""
    return [figure if met else f"**{figure}**", goal]
