"""Any small, untidy table gives a result that can be shown, or a message."""

import json

import numpy as np
import pytest

from biasvariance import InputError, diagnose
from biasvariance.models.catalogue import MODELS


@pytest.mark.parametrize("seed", range(60))
def test_a_random_table_is_diagnosed_or_refused(seed):
    chance = np.random.default_rng(seed)
    n = chance.choice([4, 5, 7, 12, 30])
    columns = [
        chance.standard_normal(n) * 10.0 ** chance.integers(-20, 20),
        chance.integers(0, 2, n),
        chance.choice(["a", "b", "c", ""], n),
        np.where(chance.random(n) < 0.4, np.nan, chance.random(n)),
        np.exp(10 * chance.standard_normal(n)),
    ]
    table = {name: columns[chance.integers(5)] for name in ("a", "b", "y")}
    options = [{}, {"cv": "loo"}, {"cv": 3}, {"groups": "s"}, {"time": "s"}][chance.integers(5)]
    table["s"] = chance.integers(0, 5, n)
    try:
        found = diagnose(chance.choice(["auto", *MODELS]), table, "y", rounds=10, **options)
    except InputError:
        return
    json.dumps(found.to_dict(), allow_nan=False)
    assert "{" not in repr(found)
    assert np.isfinite(found.numbers["test_error"])
    assert found.to_html().count('class="bv-figure"') == 4
