"""The fits before and after a remedy, and its effect at every dose."""

import numpy as np

from biasvariance.evaluation.decomposition import Decomposition
from biasvariance.evaluation.ensemble_variance import Members
from biasvariance.experiment import common
from biasvariance.experiment.figure import Axis, Band, Bars, Figure, Line, Mark, Points, Rule
from biasvariance.labs.remedies.settings import DOSES, RemedySettings
from biasvariance.labs.remedies.study import Study, drawn_inputs
from biasvariance.labs.remedies.treatments import MEMBERS, Treatment
from biasvariance.populations.curves import CURVES
from biasvariance.populations.gauges import GAUGES

EVERY_DOSE = np.arange(DOSES + 1)


def figures(settings: RemedySettings, cure: Treatment, study: Study) -> list[Figure]:
    averaging = [_averaging(settings, cure, study, study.members)] if study.members else []
    return [
        _fits(settings, cure, study, settings.dose),
        _path(settings, cure, study.terms),
        *averaging,
        _fits(settings, cure, study, 0),
        _parts(settings, study.terms),
    ]


def _fits(settings: RemedySettings, cure: Treatment, study: Study, dose: int) -> Figure:
    curve, x = CURVES[settings.target], drawn_inputs(settings)
    before, fits = study.fits[0].T, study.fits[dose].T
    points = study.first[min(dose, len(study.first) - 1)]
    label = f"x, where all {GAUGES} inputs equal x" if settings.remedy == "forest" else "input x"
    outline = [Band(x, before.min(axis=0), before.max(axis=0), "before", "before")] if dose else []
    return Figure(
        f"{'After' if dose else 'Before'}: {len(fits)} fits of {cure.describe(dose)}",
        *common.plane(curve, label),
        [
            *outline,
            Line(x, fits, "fit", style="faint"),
            Line(x, curve.f(x), "truth", "truth"),
            Line(x, fits[0], "train", "its fit", style="thin"),
            Points(*points, "train", "one set", "faint" if len(points.y) > 60 else "plain"),
        ],
    )


def _error_axis(terms: Decomposition) -> Axis:
    """Scaled to the starting model's median, so that wild fits and overdoses are clipped."""
    top = min(terms.test_mse.value.max(), 2 * terms.test_spread.median[0])
    return Axis("mean squared error", 0, max(1.1 * top, 1e-3))


def _path(settings: RemedySettings, cure: Treatment, terms: Decomposition) -> Figure:
    test = terms.test_mse.value
    ticks = {float(dose): cure.value(dose) for dose in range(0, DOSES + 1, 2)}
    return Figure(
        "Error at every dose",
        Axis(cure.knob, 0, DOSES, ticks=ticks),
        _error_axis(terms),
        [
            Rule("x", settings.dose, "current", f"dose {settings.dose}"),
            Rule("y", terms.noise, "noise", "noise"),
            Line(EVERY_DOSE, terms.bias2.value, "bias", "bias²"),
            Line(EVERY_DOSE, terms.variance.value, "variance", "variance"),
            Line(EVERY_DOSE, terms.train_mse.value, "train", "train"),
            Line(EVERY_DOSE, test, "test", "test"),
            Points([0], [test[0]], "before", style="large"),
            Points([settings.dose], [test[settings.dose]], "test", style="large"),
        ],
    )


def _parts(settings: RemedySettings, terms: Decomposition) -> Figure:
    with_bias = terms.noise + terms.bias2.value
    total = with_bias + terms.variance.value
    places, doses = [0, 1], [0, settings.dose]
    return Figure(
        "What the error is made of",
        Axis("", -0.6, 1.6, ticks={0: "before", 1: "after"}),
        _error_axis(terms),
        [
            Bars(places, [terms.noise] * 2, "noise", "noise"),
            Bars(places, with_bias[doses], "bias", "bias²", terms.noise),
            Bars(places, total[doses], "variance", "variance", with_bias[doses]),
        ],
    )


def _averaging(settings: RemedySettings, cure: Treatment, study: Study, members: Members) -> Figure:
    variance = study.terms.variance.value
    sizes = np.geomspace(1, MEMBERS[-1], 40)
    marks: list[Mark] = [
        Rule("y", variance[0], "before", cure.single),
        Rule("y", float(members.covariance.value), "noise", "floor ρv"),
        Line(sizes, members.variance_of_average(sizes), "theory", "theory"),
        Points(MEMBERS[1:], variance[1:], "variance", "measured"),
    ]
    if study.bagged:
        marks.append(Line(sizes, study.bagged.variance_of_average(sizes), "fit", "bagging", "thin"))
    if settings.dose:
        marks.append(
            Points([MEMBERS[settings.dose]], [variance[settings.dose]], "variance", style="large")
        )
    return Figure(
        "Variance beside ρv + (1 − ρ)v/M",
        Axis(cure.knob, 1, MEMBERS[-1], log=True, ticks={2**k: str(2**k) for k in range(6)}),
        Axis("variance", 0, max(1.15 * variance.max(), 1e-3)),
        marks,
    )
