"""Public data with published answers. It is kept outside the project, so tests skip without it."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
FOLDER = Path(os.environ.get("BIASVARIANCE_DATA", ROOT.parent / "shared" / "data"))


def path(name):
    if not FOLDER.is_dir():
        pytest.skip("the reference data is absent; set BIASVARIANCE_DATA to its folder")
    return FOLDER / name


def columns(name):
    return np.genfromtxt(path(name), delimiter=",", names=True, dtype=None, encoding="utf-8")


def answers(name="published.json"):
    return json.loads(path(name).read_text("utf-8"))
