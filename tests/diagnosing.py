"""Small tables with a known truth, and short ways to read a diagnosis."""

import numpy as np

import parity
import reference
from biasvariance.diagnosis.options import DiagnosisOptions
from biasvariance.diagnosis.run import report
from biasvariance.tables.read import read_table

QUICK = {"compare": "baseline", "rounds": 10}


def wave(seed, n):
    chance = np.random.default_rng(seed)
    x = chance.random(n)
    return x, np.sin(2 * np.pi * x) + x / 2 + 0.3 * chance.standard_normal(n)


def plane(seed, n):
    """The least possible error is 1."""
    chance = np.random.default_rng(seed)
    X = chance.standard_normal((n, 4))
    return X, X @ [1, 0.5, -1, 0] + chance.standard_normal(n)


def of_file(name, **options):
    sheet = read_table(reference.path(name).read_bytes(), name)
    return report(sheet, DiagnosisOptions.parse(QUICK | options))


def column(found, name, table="curve"):
    return [row[name] for row in found.tables[table]]


def numbers(found):
    return {name: repr(value) for name, value in parity.named_numbers(found).items()}


def prose(found):
    return " ".join(found.to_dict()["notes"])
