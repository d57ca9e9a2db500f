"""How quickly each lab answers its sliders, the longest task meanwhile, and memory at the end."""

import numpy as np

import browsers
import measure
from biasvariance.experiment.parameters import Number, Seed

SWEEP = [step / 20 for step in (*range(21), *range(19, -1, -1))]
NUDGES = (-0.12, -0.06, 0.06)  # Shares of a slider's length, from its default.
POSITION = """name => {
    const { value, min, max } = document.querySelector(`[data-control="${name}"] [type="range"]`);
    return (value - min) / (max - min);
}"""


def sliders(lab, *, view):
    return [
        name
        for name, parameter in lab.settings.parameters.items()
        if isinstance(parameter, Number) and not isinstance(parameter, Seed)
        if parameter.view == view and not parameter.folded
    ]


def slide(page, name, shares):
    times = (page.evaluate("([n, s]) => probes.slide(n, s)", [name, share]) for share in shares)
    return [1000 * time for time in times if time is not None]


def nudge_each(page, lab, seed):
    """A seed of its own, so that no study is at hand from before."""
    times = []
    for name in sliders(lab, view=False):
        browsers.visit(page, f"#{lab.id}?seed={seed}", wait=False)
        start = page.evaluate(POSITION, name)
        times += slide(page, name, [min(max(start + nudge, 0), 1) for nudge in NUDGES])
    return times


def cell(times, percentile, goal):
    if not times:
        return "–"
    time = np.percentile(times, percentile)
    return f"{time:.0f} ms" if time <= goal else f"**{time:.0f} ms**"


def longest_task(page):
    """Since the last call. Browsers report only those of 50 ms or more."""
    return cell(page.evaluate("probes.takeLongTasks()"), 100, 50).replace("–", "under 50 ms")


def report(chosen, browser, address):
    page = measure.open_page(browser, address)
    page.get_by_text("Saved on this device").wait_for()  # The last part of starting up.
    devtools = page.context.new_cdp_session(page)
    rows = []
    for lab in chosen:
        page.evaluate("probes.takeLongTasks()")
        browsers.visit(page, f"#{lab.id}")
        opening = longest_task(page)
        sweeps = [time for name in sliders(lab, view=True) for time in slide(page, name, SWEEP)]
        nudges = nudge_each(page, lab, seed=1)
        browsers.settle(page)
        longest = longest_task(page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        throttled = nudge_each(page, lab, seed=2)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        browsers.settle(page)
        cells = [cell(sweeps, 95, 33), cell(nudges, 50, 100), cell(throttled, 50, 400)]
        rows.append([f"`{lab.id}`", *cells, longest, opening])
    rows.append(["Goal", "33 ms", "100 ms", "400 ms", "50 ms", "50 ms"])
    header = ["Lab", "Along a sweep", "Other sliders", "Those, CPU 4× slower"]
    header += ["Longest task, sliding", "Longest task, opening"]
    memory = f"Memory after all of that: {measure.page_megabytes(page):.0f} MB (goal: 300 MB).\n"
    page.context.close()
    return [measure.markdown("Sliders", header, rows), memory]
