"""Rounding numbers for people, and citing them in prose."""

import math
import re
from collections.abc import Callable, Mapping

from biasvariance.experiment.result import Quantity, Value

CITATION = re.compile(r"\{\{|\{(\w+)\}")


def rounded(value: Value, percent: bool = False) -> str:
    """Three significant digits, or more where a number has more before its point."""
    if not isinstance(value, float):
        return str(value)
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if percent:
        return rounded(100 * value) + "%"
    size = abs(value)
    if size == 0:
        return "0"
    if 99.95 <= size < 1e6:
        return f"{value:.0f}"
    if 1e-4 <= size < 99.95:
        return f"{value:#.3g}"
    digits, exponent = f"{value:.2e}".split("e")
    return f"{digits}e{int(exponent)}"


def literal(text: str) -> str:
    """A user's text, made safe to put in prose: nothing in it is read as a citation."""
    return text.replace("{", "{{")


def cite(
    prose: str,
    quantities: Mapping[str, Quantity],
    show: Callable[[str, float, bool], str] = lambda _, value, percent: rounded(value, percent),
) -> str:
    """Replace each `{name}` of a quantity. `{{` stands for `{`; other braces are left alone."""

    def citation(match: re.Match[str]) -> str:
        if match[1] is None:
            return "{"
        quantity = quantities.get(match[1])
        return show(match[1], quantity.plain, quantity.percent) if quantity else match[0]

    return CITATION.sub(citation, prose)
