import shlex
from xml.etree import ElementTree

import numpy as np
import pytest

from biasvariance import labs
from biasvariance.drawing import recipes, series
from biasvariance.drawing.comparison import Pin
from biasvariance.drawing.standalone import standalone_svg
from biasvariance.experiment.address import LAYOUT_KEYS, Address
from biasvariance.experiment.figure import Axis, Band, Bars, Figure, Line, Raster, Rule
from biasvariance.experiment.parameters import Real
from biasvariance.experiment.result import Result
from biasvariance.experiment.settings import Settings

X = Axis("x", 0, 4)


def figure(*marks, x=X, title="A title"):
    return Figure(title, x, Axis("y", 1, 100, log=True), marks)


def test_a_figures_file_has_every_value():
    table = series.long_table(
        figure(
            Line([0, 1], [[2, 3], [4, 5]], "fit", "fits"),
            Bars([1], [7], "bias", "stacked", base=3),
            Band([2], [1], [9], "fit", "range"),
            Raster([[0.25], [1]], "class-a", "share"),
        )
    )
    assert [(row["series"], row["x"], round(row["y"], 2)) for row in table.rows()] == [
        *[("fits 1", 0, 2), ("fits 1", 1, 3), ("fits 2", 0, 4), ("fits 2", 1, 5)],
        *[("stacked", 1, 4), ("range, low", 2, 1), ("range, high", 2, 9)],
        *[("share", 2, 3.16), ("share", 2, 31.62)],
    ]
    assert table.columns["strength"].plain[-2:] == [0.25, 1]


def test_series_that_share_x_share_a_table_and_categories_are_named():
    marks = Bars([0, 1], [2, 3], "bias", "bias"), Line([0, 1], [4.5, 5], "test", "test")
    shared, rule = series.tables(
        figure(*marks, Rule("y", 6, "noise", "noise"), x=Axis("x", 0, 1, ticks={0: "a", 1: "b"}))
    )
    assert [list(row.values()) for row in shared.rows()] == [["a", 2, 4.5], ["b", 3, 5]]
    assert rule.columns["c1"].plain == [6]


def test_a_thinned_table_says_so_and_keeps_its_ends():
    (table,) = series.tables(figure(Line(np.arange(1000), np.ones((30, 1000)), "fit")))
    assert "a selection" in table.title
    assert table.columns["c0"].plain[:: series.MOST_ROWS - 1] == [0, 999]


def test_a_pin_adds_only_lines_that_moved_on_the_same_axes():
    still, moved = Line([0, 4], [2, 2], "truth", "truth"), Line([0, 4], [3, 9], "test", "test")
    pin = Pin(Result("", "", {}, {}, [figure(still, moved)]))
    now = figure(still, moved._replace(y=[3, 8]))
    (shown,) = pin.behind([now], first=0)
    assert shown.marks == [moved._replace(label="pinned", style="pinned"), *now.marks]
    other_axes = now._replace(x=Axis("degree", 0, 4))
    assert pin.behind([other_axes, now], first=0) == [other_axes, now]


def test_an_exported_figure_keeps_text_as_text_and_needs_no_css():
    name = '<path class="a">&'
    svg = standalone_svg(figure(Line([0, 4], [2, 3], "test", name), title=name))
    root = ElementTree.fromstring(svg)
    assert list(root.itertext()).count(name) == 4  # Two titles, the label and its halo.
    assert "var(" not in svg
    assert "currentColor" not in svg


def test_a_negative_setting_is_not_mistaken_for_a_flag():
    class Shifted(Settings):
        shift_by = Real(-1e-5, -1, 1, "", "")

    assert shlex.split(recipes.command("lab", Shifted.parse({})))[-1] == "--shift-by=-1e-05"


@pytest.mark.parametrize("lab", labs.load_all(), ids=lambda lab: lab.id)
def test_spelt_out_settings_come_back_the_same(lab):
    assert not set(LAYOUT_KEYS) & set(lab.settings.parameters)
    for preset in lab.presets:
        settings = lab.settings.parse(preset.params)
        link = Address.parse(str(Address(lab.id, settings.values, {"view": "embed"})))
        assert lab.settings.parse(link.query).values == settings.values
        compile(recipes.python_call(lab.id, settings), "the offered call", "exec")
