"""What holds for any lab. New labs are found and tested without being named here."""

import json
import re
from xml.etree import ElementTree

import pytest

import cases
from biasvariance import labs
from biasvariance.drawing.report import Report
from biasvariance.drawing.svg import figure_svg
from biasvariance.errors import InputError
from biasvariance.experiment.parameters import Number

pytestmark = pytest.mark.parametrize("lab", labs.load_all(), ids=lambda lab: lab.id)


def test_it_is_complete(lab):
    text = labs.texts()[lab.id].read_text("utf-8")
    assert re.findall(r"^## (.*)", text, re.M) == ["The idea", "The mathematics", "The caveats"]
    assert "seed" in lab.settings.parameters
    assert len(lab.presets) >= 2
    assert not {"view", "hide", "json", "help"} & set(lab.settings.parameters)


def test_values_out_of_range_are_refused_by_name(lab):
    for name, parameter in lab.settings.parameters.items():
        assert parameter.parse(parameter.default) == parameter.default
        wrong = ["nonsense", "nan"]
        if isinstance(parameter, Number):
            wrong += [parameter.low - 1, parameter.high + 1, "inf", ""]
        for value in wrong:
            with pytest.raises(InputError, match=re.escape(f"{name} must be {parameter.allowed}")):
                lab.settings.parse({name: value})


def test_each_slider_can_stop_at_its_default_and_its_top(lab):
    for parameter in lab.settings.parameters.values():
        if isinstance(parameter, Number) and not parameter.log:
            for value in (parameter.default, parameter.high):
                steps = (value - parameter.low) / parameter.step
                assert steps == pytest.approx(round(steps), abs=1e-6), parameter.name


@pytest.mark.parametrize("seed", range(10, 14))
def test_any_settings_give_a_whole_result(lab, seed):
    settings = cases.random_settings(lab, seed)
    result = lab.result(settings)
    printed = json.loads(
        json.dumps(Report(lab.id, settings.values, result).to_dict(), allow_nan=False)
    )
    assert not re.search(r"\{\w+\}", " ".join(printed["notes"])), "prose cites an unknown name"
    assert result.tables
    assert any(quantity.headline for quantity in result.quantities.values())
    for figure in result.figures:
        svg = figure_svg(figure, 336, 150)
        assert ElementTree.fromstring(svg).get("aria-label").startswith(figure.title)
        assert not re.search(r'[xyd]="[^"]*(nan|inf)', svg)


def test_looking_at_estimates_does_not_change_the_result(lab):
    settings = cases.quick(lab)
    shares = []
    for progress in lab.simulate(settings.simulated()):
        shares.append(progress.done)
        if progress.estimate:
            watched = lab.present(settings, progress.estimate())
    assert shares == sorted(shares)
    assert shares[-1] == 1
    unwatched = lab.result(settings)
    assert Report("", {}, watched).to_dict() == Report("", {}, unwatched).to_dict()
