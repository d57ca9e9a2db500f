import json
import re

import pytest

from biasvariance import diagnose
from biasvariance.cli import main
from diagnosing import wave

X, Y = wave(0, 40)
ODD = "{rows_used} <script>alert(1)</script> {{x}"


@pytest.fixture
def table(tmp_path):
    rows = [f"{x!r};{y!r};{2 * y!r}" for x, y in zip(X.tolist(), Y.tolist(), strict=True)]
    path = tmp_path / "table.csv"
    path.write_text("\n".join([f"x;y;{ODD}", *rows, "0.5;-999;1"]), "utf-8")
    return path


def run(table, flags):
    return main(["diagnose", str(table), *flags.split()])


def test_json_has_the_librarys_numbers(table, capsys):
    assert (
        run(table, "--target y --features x --model knn --cv 4 --seed 3 --missing -999 --json") == 0
    )
    printed = json.loads(capsys.readouterr().out)
    expected = diagnose("knn", {"x": X, "y": Y}, "y", cv=4, seed=3)
    assert list(printed) == ["lab", "params", "numbers", "tables", "notes"]
    assert printed["tables"] == expected.tables
    assert printed["numbers"] == expected.numbers | {"rows_dropped": 1}


def test_names_stay_text_in_the_terminal_and_the_report(table, capsys):
    saved = table.with_name("report.html")
    assert run(table, f"--target y --model ridge --missing -999 --report {saved} --json") == 0
    assert ODD in json.loads(capsys.readouterr().out)["notes"][0]
    page = saved.read_text("utf-8")
    assert "{rows_used} &lt;script&gt;alert(1)&lt;/script&gt; {{x}" in page
    assert not re.search(r"<script|<link|<img|\bsrc=|url\(|@import", page)
    assert page.count('class="bv-figure"') == 4


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "Name the target"),
        ("--target z", "no column “z”"),
        ("--target y --model svm", "model must be one of"),
        ("--target y --cv 0", "cv must be"),
        ("--target y --current 3", "name the model too"),
        ("--target y --report {table}", "must end in .html"),
        ("--target y --report {table}/missing/report.html", "no folder"),
    ],
)
def test_bad_input_is_one_line_and_status_2(table, capsys, flags, message):
    before = table.read_bytes()
    assert run(table, flags.format(table=table)) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), table.read_bytes()) == ("", 1, before)
    assert message in error
