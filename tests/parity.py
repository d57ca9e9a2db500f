"""The promise that the page shows CPython's numbers, as a check that any browser driver can use."""

import math
from decimal import Decimal
from functools import lru_cache

from biasvariance import labs
from biasvariance.experiment.address import Address

TOLERANCE = 1e-12
READ_NUMBERS = """[...document.querySelectorAll("main data[data-name]")]
    .map(element => [element.dataset.name, element.value, element.textContent])"""


def named_numbers(report):
    """A report's numbers under the names that the page gives them."""
    cells = {
        f"{name}.{index}.{column}": value
        for name, rows in report.tables.items()
        for index, row in enumerate(rows)
        for column, value in row.items()
        if not isinstance(value, str)
    }
    return report.numbers | cells


@lru_cache(64)
def on_cpython(fragment):
    address = Address.parse(fragment)
    return named_numbers(labs.run(address.view, **address.query))


def assert_rounds_to(text, value):
    if text == "0":
        assert value == 0
    shown = Decimal(text.removesuffix("%")).scaleb(-2 if text.endswith("%") else 0)
    last_digit = Decimal(1).scaleb(shown.as_tuple().exponent)
    assert abs(shown - Decimal(value)) <= last_digit * Decimal("0.500001"), (text, value)
    assert math.isclose(shown, value, rel_tol=0.0051), (text, value)


def assert_same_numbers(rendered, expected, where=""):
    assert {name for name, _, _ in rendered} == set(expected), where
    for name, full, text in rendered:
        wanted = expected[name]
        if math.isfinite(wanted):
            gap = abs(float(full) - wanted)
            assert gap <= TOLERANCE * max(1, abs(wanted)), (where, name, full, wanted)
            assert_rounds_to(text, float(full))
        else:
            symbol = "–" if math.isnan(wanted) else "∞" if wanted > 0 else "-∞"
            assert (full, text) == ("null", symbol), (where, name)


def assert_matches_url(page):
    fragment = page.evaluate("location.hash")
    assert_same_numbers(page.evaluate(READ_NUMBERS), on_cpython(fragment), fragment)
