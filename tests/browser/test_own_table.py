"""The pages for a reader's own table and own model, on the site and from the single file."""

import csv

import pytest

import browsers
import own_pages
from biasvariance.own_model.examples import EXAMPLES
from biasvariance.publish.samples import SAMPLES
from biasvariance.tables.limits import MOST_BYTES
from browsers import settle, visit
from own_pages import ENDLESS, assert_matches_cpython, choose, drop, table, write

QUICK = {"model": "polynomial", "compare": "baseline", "rounds": "10"}
SMOOTHER = EXAMPLES["Kernel smoother"]


@pytest.fixture(params=["site", "file"])
def either(request, pages):
    return pages[request.param]


def text(page, slot):
    return page.inner_text(f"[data-slot={slot}]")


def uses(page):
    return page.locator("[data-use]").all_inner_texts()


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path().read_text("utf-8-sig")


def test_a_dropped_file_gives_cpythons_numbers_and_stays_out_of_the_url(either):
    drop(either, "secret.csv", table())
    assert text(either, "size") == "60 rows and 4 columns."
    choose(either, target="y")
    assert_matches_cpython(either, table(), options={"target": "y"})
    assert either.url.endswith("#data")


@pytest.mark.parametrize(
    "options",
    [
        {"model": "ridge", "cv": "loo", "target": "y"},
        {"model": "lasso", "time": "x", "target": "y"},
        {"model": "knn", "cv": "loo", "target": "way"},
        {"model": "tree", "groups": "größe", "current": "4", "target": "way"},
        {"model": "forest", "seed": "7", "target": "y"},
    ],
    ids=lambda options: options["model"],
)
def test_every_model_gives_cpythons_numbers(page, options):
    drop(page, f"{options['model']}.csv", table())
    choose(page, **QUICK | options)
    assert_matches_cpython(page, table(), options=QUICK | options)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_starts_at_a_click_and_a_change_replaces_the_run(page, name):
    visit(page, "#data")
    page.click(f'[value="{name}"]')
    page.wait_for_selector("progress[data-slot][value]")
    choose(page, **QUICK)
    assert_matches_cpython(page, SAMPLES[name].contents(), options=QUICK | SAMPLES[name].options)


def test_a_picked_workbook_offers_its_sheets(either):
    visit(either, "#data")
    file = {"name": "book.xlsx", "mimeType": "", "buffer": own_pages.workbook()}
    either.set_input_files("[type=file]", file)
    settle(either)
    assert text(either, "size").startswith("20 rows")
    choose(either, **QUICK, target="y", sheet="later")
    assert_matches_cpython(either, table(), options=QUICK | {"target": "y"})


def test_pasted_cells_and_ticked_features(page):
    visit(page, "#licences")
    visit(page, "#data")
    lines = ["\t".join(map(str, [n or "id", *row])) for n, row in enumerate(own_pages.rows())]
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        "\n".join([*lines, "61\t1\t1\tup\tNA"]),
    )
    settle(page)
    choose(page, **QUICK, target="y")
    assert uses(page) == ["Left out: an identifier", "Feature", "Feature", "Feature", "Target"]
    assert "1 dropped: no value for “y”" in text(page, "usage")
    page.get_by_role("checkbox", name="größe").press("Space")
    settle(page)
    assert page.evaluate("document.activeElement.value") == "größe"
    options = QUICK | {"target": "y", "features": "x,way"}
    assert_matches_cpython(page, table() + b"\r\n1;1;up;", options=options)


def test_an_ambiguous_file_is_settled_by_the_option_that_it_names(page):
    data = "x;y\n" + "".join(f"{n * 0.3:.0f};{n * 97:,}\n" for n in range(30))
    drop(page, "unclear.csv", data.encode())
    choose(page, "error", **QUICK, target="y")
    assert "“1,067” in row 13" in text(page, "problem")
    page.get_by_label("Decimal mark").select_option("point")
    settle(page)
    assert_matches_cpython(page, data.replace(",", "").encode(), options=QUICK | {"target": "y"})


def test_a_file_past_the_limit_is_refused(page, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(4 * MOST_BYTES)
    visit(page, "#data")
    page.set_input_files("[type=file]", tmp_path / "big.csv")
    settle(page, "error")
    assert "limit of 50 MB" in text(page, "problem")


def test_names_and_cells_stay_text_in_the_page_and_in_what_is_saved(page):
    markup = "<img src=x onerror=alert(1)>"
    data = table().replace(b"x;", f"{markup};".encode(), 1).replace(b"up", b"</td><b>=1")
    drop(page, f"{markup}.csv", data)
    choose(page, **QUICK, target=markup)
    assert page.locator("main img, [data-slot=work] b").count() == 0
    assert markup in text(page, "columns")
    report = saved(page, "Save the report")
    assert "&lt;img src=x" in report
    assert "<img" not in report
    assert "<svg" in report
    page.get_by_text("Save a table as CSV").click()
    first = next(csv.DictReader(saved(page, "Validation curve").splitlines()[:2]))
    assert first["cv_error"] == page.get_attribute('[data-name="curve.0.cv_error"]', "value")


def test_an_endless_loop_is_stopped_and_nothing_is_lost(either):
    drop(either, "kept.csv", table())
    choose(either, **QUICK, target="y")
    write(either, ENDLESS, on="table")
    either.wait_for_selector("progress[data-slot][value]")
    either.get_by_role("button", name="Stop").click()
    assert text(either, "activity") == "Stopped."
    visit(either, "#data")
    assert_matches_cpython(either, table(), options=QUICK | {"target": "y"})
    visit(either, "#own-model?code=print(1)")
    assert either.input_value("[data-slot=code]") == ENDLESS
    write(either, SMOOTHER, on="table")
    settle(either)
    options = {"target": "y", "compare": "baseline", "rounds": "10"}
    assert_matches_cpython(either, table(), "diagnose_own", code=SMOOTHER, options=options)


def test_the_decomposition_gives_cpythons_numbers(page):
    visit(page, "#own-model")
    choose(page, sets=20, n=12)
    write(page, SMOOTHER)
    settle(page)
    assert_matches_cpython(page, job="decompose_own", code=SMOOTHER, options={"sets": 20, "n": 12})


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("X[99]", "IndexError"),
        ("fit(X, y, knob)", "RecursionError"),
        ("[0] * 2**29", "MemoryError"),
    ],
)
def test_an_error_marks_its_line_and_shows_what_was_printed(page, body, message):
    write(page, "print('<b>')\n" + ENDLESS.replace("while True: pass", body))
    settle(page, "error")
    assert text(page, "problem").startswith(f"Line 4: {message}")
    assert (page.inner_text("mark"), text(page, "printed")) == ("4", "<b>\n")


def test_the_editor_indents_keeps_edits_and_lets_the_keyboard_out(page):
    visit(page, "#licences")
    visit(page, "#own-model")
    page.fill("[data-slot=code]", "")
    page.keyboard.type("def f():\nx\ny")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.tagName") != "TEXTAREA"
    for example in (1, 0):
        page.get_by_label("Start from").select_option(index=example)
    assert page.input_value("[data-slot=code]") == "def f():\n    x\n    y"


def test_nothing_is_fetched_for_the_worker_before_it_is_needed(fresh_page, addresses):
    fetched = []
    fresh_page.on("request", lambda request: fetched.append(request.url))
    fresh_page.goto(addresses["site"] + "#data")
    settle(fresh_page)
    assert not [url for url in fetched if "worker.pack" in url or "more.pack" in url]
    fresh_page.set_viewport_size(browsers.PHONE | {"width": 360})
    drop(fresh_page, "t.csv", table())
    assert [url for url in fetched if "chardet" in url]
    assert not [url for url in fetched if "calamine" in url]
    assert fresh_page.evaluate("document.documentElement.scrollWidth") == 360
