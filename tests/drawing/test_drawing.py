from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import parity
from biasvariance.drawing.numbers import rounded
from biasvariance.drawing.scale import ticks
from biasvariance.drawing.shapes import Frame, mark_svg
from biasvariance.drawing.svg import figure_svg
from biasvariance.experiment.figure import Axis, Bars, Figure, Line, Raster

FRAME = Frame(Axis("x", 0, 10), Axis("y", 1, 100, log=True), 100, 50)


def outlines(mark):
    return [path.get("d") for path in ElementTree.fromstring(f"<g>{mark_svg(mark, FRAME)}</g>")]


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.booleans())
def test_rounded_text_agrees_with_its_value(value, percent):
    parity.assert_rounds_to(rounded(value, percent), value)


def test_marks_land_where_their_values_say():
    line = Line([0, 5, 7, 10], [1, 10, np.nan, 100], "fit")
    assert outlines(line) == ["M0 500 500 250 M1000 0 "]
    assert outlines(Bars([5], [10], "bias", base=1, width=2)) == ["M400 500V250H600V500z"]
    assert outlines(Raster([[1, 1], [0, 1]], "fit")) == ["M500 0H1000V250H500zM0 250H1000V500H0z"]


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        (Axis("", -0.25, 0.65), ["−0.2", "0", "0.2", "0.4", "0.6"]),
        (Axis("", 0, 2, whole=True), ["0", "1", "2"]),
        (Axis("", 1e-4, 1, log=True), ["10⁻⁴", "0.001", "0.01", "0.1", "1"]),
    ],
)
def test_ticks_are_round(axis, labels):
    assert list(ticks(axis, 5).values()) == labels


def test_labels_stay_text_and_apart_and_clipping_is_marked():
    marks = [Line([0, 10], [2, 1e9], "test", "<b>&"), Line([0, 10], [2, 1e8], "train", "other")]
    root = ElementTree.fromstring(figure_svg(Figure('"><i>', FRAME.x, FRAME.y, marks), 400, 300))
    heights = {text.text: int(text.get("y")) for text in root.iterfind(".//{*}text")}
    assert abs(heights["<b>&"] - heights["other"]) >= 14
    assert "↑ clipped" in heights
