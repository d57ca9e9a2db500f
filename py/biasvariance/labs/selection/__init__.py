"""Honest evaluation: what five ways of choosing a model report, against the truth."""

import numpy as np

from biasvariance.arrays import Flags
from biasvariance.evaluation.protocols import PROTOCOLS, pick
from biasvariance.evaluation.spread import ROUNDING, spread
from biasvariance.experiment.lab import Lab, Preset
from biasvariance.experiment.result import Column, Quantity, Result, Table
from biasvariance.labs.selection import figures, own_round
from biasvariance.labs.selection.settings import SelectionSettings
from biasvariance.labs.selection.study import Study, simulate

ON_TEST, ON_VALIDATION = (list(PROTOCOLS).index(name) for name in ("test", "validation"))
HEADLINE = ("reported_mse", "fresh_mse", "reported_mse_median", "fresh_mse_median", "flattered")
UNSETTLED = (
    "The mean truth has not settled: it is {fresh_mse} ± {fresh_mse_error}, and the worst of "
    "{sets_fitted} runs supplies {worst_share} of it. Compare the medians."
)


def present(settings: SelectionSettings, study: Study) -> Result:
    comparison = _comparison(settings, study)
    if settings.round == "off":
        return comparison
    played = own_round.present(settings, study)
    others = {name: q._replace(headline=False) for name, q in comparison.quantities.items()}
    return played._replace(
        quantities={**played.quantities, **others},
        tables={**played.tables, **comparison.tables},
        figures=[*played.figures, *comparison.figures],
    )


def _comparison(settings: SelectionSettings, study: Study) -> Result:
    top, sets = settings.max_degree, study.fresh.shape[1]
    chosen = study.chosen[:, top]
    truth = pick(study.fresh, chosen)
    gaps = truth - study.reported[:, top]
    reported, fresh, too_low = (
        spread(study.reported[:, top]),
        spread(truth),
        gaps > ROUNDING,
    )
    flattered = too_low.mean(axis=1)
    columns = {
        "protocol": Column("Protocol", list(PROTOCOLS.values())),
        "usual_degree": Column("Usual degree", [np.bincount(row).argmax() for row in chosen]),
        "reported_mse_median": Column("Median reported", reported.median),
        "fresh_mse_median": Column("Median truth", fresh.median),
        "optimism_median": Column("Median optimism", study.median_optimism[:, top]),
        "flattered": Column("Reports too low", flattered, percent=True),
        "flattered_error": Column("±", np.sqrt(flattered * (1 - flattered) / sets), percent=True),
        "reported_mse": Column("Mean reported", reported.mean),
        "reported_mse_error": Column("±", reported.error),
        "fresh_mse": Column("Mean truth", fresh.mean),
        "fresh_mse_error": Column("±", fresh.error),
        "worst_share": Column("Worst run's share", fresh.worst_share, percent=True),
    }
    table = Table("The five protocols", columns, current=ON_TEST)
    quantities = _on_test(table) | {
        "candidates": Quantity("Candidate degrees", top + 1),
        "honest_flattered": Quantity(
            "Reports too low, with a validation set", flattered[ON_VALIDATION], percent=True
        ),
        "sets_fitted": Quantity("Runs", sets),
    }
    by_size = _by_test_size(settings, study)
    optimism = np.array([by_size.columns[name].values for name in ("test", "validation")])
    return Result(
        *_reading(top, too_low),
        quantities,
        {"protocols": table, "candidates": _by_candidates(settings, study), "test_sizes": by_size},
        [
            figures.reports(settings, reported, fresh),
            figures.by_candidates(settings, study.median_optimism),
            figures.by_test_size(settings, study.sizes, optimism),
        ],
        [] if fresh.settled[ON_TEST] else [UNSETTLED],
    )


def _on_test(table: Table) -> dict[str, Quantity]:
    """The row for choosing on the test set, with labels that make sense away from the table."""
    row = table.quantities(ON_TEST, HEADLINE)
    labelled = {}
    for name, quantity in row.items():
        label = row[name.removesuffix("_error")].label.lower()
        suffix = " (Monte Carlo error)" if name.endswith("_error") else ""
        labelled[name] = quantity._replace(label=f"On test: {label}{suffix}")
    return labelled


def _by_candidates(settings: SelectionSettings, study: Study) -> Table:
    columns = {"candidates": Column("Candidates", np.arange(1, len(study.fresh) + 1))}
    for (name, label), row in zip(PROTOCOLS.items(), study.median_optimism, strict=True):
        columns[name] = Column(label, row)
    return Table("Median optimism by number of candidates", columns, current=settings.max_degree)


def _by_test_size(settings: SelectionSettings, study: Study) -> Table:
    validated = study.chosen[ON_VALIDATION, settings.max_degree]
    gaps = []
    for test in study.test:
        chosen = np.stack([test[: settings.max_degree + 1].argmin(axis=0), validated])
        gaps.append(pick(study.fresh, chosen) - pick(test, chosen))
    on_test, on_validation = np.median(gaps, axis=-1).T
    columns = {
        "test_size": Column("Test points", study.sizes),
        "test": Column(PROTOCOLS["test"], on_test),
        "validation": Column(PROTOCOLS["validation"], on_validation),
    }
    current = study.sizes.index(settings.test_size)
    return Table("Median optimism by size of test set", columns, current)


def _reading(top: int, too_low: Flags) -> tuple[str, str]:
    if top == 0:
        return "Nothing to choose", (
            "With one candidate the test set is only opened once, so it is honest on average: it "
            "reports {reported_mse}, and the truth is {fresh_mse}."
        )
    excess = spread(too_low[ON_TEST].astype(np.float64) - too_low[ON_VALIDATION])
    clear = excess.mean > 2 * excess.error
    return "Choosing on the test set flatters" if clear else "Little optimism here", (
        "The best of {candidates} test scores is typically {reported_mse_median}, while its model "
        "scores {fresh_mse_median} on fresh data. The report is too low in {flattered} of runs, "
        "against {honest_flattered} when a validation set does the choosing."
    )


LAB = Lab(
    id="selection",
    title="Choosing a model honestly",
    question="What goes wrong when the test set picks the model?",
    settings=SelectionSettings,
    simulate=simulate,
    present=present,
    presets=[
        Preset("Play a round", {"round": "sealed"}),
        Preset("A tiny test set", {"test_size": 5}),
        Preset("A large test set", {"test_size": 200}),
        Preset("One clear winner", {"max_degree": 3}),
        Preset("More training data", {"n": 100, "sets": 1000}),
    ],
)
