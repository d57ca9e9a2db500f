"""Times everything in one run, and prints the tables of docs/speed.md. Use an idle machine."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("py", "tests"))

import numpy as np
from playwright.sync_api import sync_playwright

import browsers
import diagnoses
import measure
import sliders
import start_up
import studies
from biasvariance import labs
from biasvariance.publish.build import build

PARTS = ("start-up", "studies", "sliders", "tables")


def sections(parts, chosen, browser, out, addresses):
    yield (
        f"Measured on {os.cpu_count()} {platform.machine()} cores with Chromium {browser.version}, "
        f"CPython {platform.python_version()} and numpy {np.__version__}.\n"
    )
    if "start-up" in parts:
        yield from start_up.report(browser, out, addresses)
    if "studies" in parts:
        pages = {way: measure.open_page(browser, address) for way, address in addresses.items()}
        yield from studies.report(chosen, pages)
        for page in pages.values():
            page.context.close()
    if "sliders" in parts:
        yield from sliders.report(chosen, browser, addresses["site"])
    if "tables" in parts:
        yield from diagnoses.report(browser, out, addresses)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--labs", nargs="+", choices=labs.texts(), default=labs.texts())
    options = parser.parse_args()
    chosen = [labs.load(name) for name in options.labs]
    with tempfile.TemporaryDirectory() as out, sync_playwright() as playwright:
        site, single_file = build(Path(out))
        with browsers.hosted(site) as origin:
            addresses = {"site": f"{origin}/", "file": single_file.as_uri()}
            browser = browsers.launch(playwright)
            for section in sections(options.parts, chosen, browser, Path(out), addresses):
                print(section, flush=True)


if __name__ == "__main__":
    main()
