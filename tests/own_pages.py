"""Works the pages for a reader's own table and model, through any browser driver."""

import base64
import io
from collections import deque

import numpy as np
import openpyxl

import parity
from biasvariance.drawing.report import Report
from biasvariance.worker.jobs import Jobs
from browsers import settle, visit

ENDLESS = "knobs = [1]\ndef fit(X, y, knob):\n    while True: pass\ndef predict(model, X): pass\n"
DROP = """([name, encoded]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), c => c.charCodeAt(0))], name));
    const event = new Event("drop", { bubbles: true, cancelable: true });
    document.querySelector("h1").dispatchEvent(Object.assign(event, { dataTransfer }));
}"""
SET = """([selector, value]) => {
    const control = document.querySelector(selector);
    control.value = value;
    control.dispatchEvent(new Event("change", { bubbles: true }));
}"""


def rows(count=60):
    x, z, noise = np.random.default_rng(1).normal(size=(3, count)).round(4).tolist()
    cells = zip(x, z, noise, strict=True)
    body = [[a, b, "up" if a + e > 0 else "down", round(a * a + e / 2, 4)] for a, b, e in cells]
    return [["x", "größe", "way", "y"], *body]


def table(count=60):
    """As a German spreadsheet would save it."""
    lines = (";".join(map(str, row)).replace(".", ",") for row in rows(count))
    return "\r\n".join(lines).encode("cp1252")


def workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for sheet, count in ((book.active, 20), (book.create_sheet("later"), 60)):
        for row in rows(count):
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def drop(page, name, data, expected="done"):
    visit(page, "#licences")
    visit(page, "#data")
    page.evaluate(DROP, [name, base64.b64encode(data).decode()])
    settle(page, expected)


def choose(page, expected="done", **options):
    for name, value in options.items():
        page.evaluate(SET, [f"main [name={name}]", str(value)])
    settle(page, expected)


def press(page, action):
    page.evaluate("action => document.querySelector(`[data-action=${action}]`).click()", action)


def write(page, code, on="population"):
    visit(page, "#licences")
    visit(page, "#own-model")
    page.evaluate(SET, ["[data-slot=on]", on])
    page.evaluate(SET, ["[data-slot=code]", code])
    press(page, "run")


def assert_matches_cpython(page, data=b"", job="diagnose", **arguments):
    jobs = Jobs()
    jobs.data = data
    table = {"name": "", "reading": {}} if data else {}
    (last,) = deque(getattr(jobs, job)(**table | arguments), maxlen=1)
    result = last.estimate()[0] if "code" in arguments else last.estimate()
    expected = parity.named_numbers(Report("", {}, result))
    parity.assert_same_numbers(page.evaluate(parity.READ_NUMBERS), expected, arguments)
