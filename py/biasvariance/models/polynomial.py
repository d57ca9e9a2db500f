"""Least-squares polynomials of every degree from one pass, for a batch of training sets.

Each set gets its own polynomials q₀, q₁, … that are orthonormal over its inputs. The fit of degree
d is then Σₖ≤d ⟨qₖ, y⟩ qₖ, so the degrees nest and no ill-conditioned system is ever solved.

Each qₖ is what remains of a candidate of degree k once the earlier ones are removed from it:

- Newton's polynomial (x − x₁)…(x − xₖ), each root put at the input where the one before is largest.
  Differences of inputs lose nothing to rounding, so this stays accurate when inputs nearly coincide
  and is exactly zero once the distinct inputs run out.
- x·qₖ₋₁, which overlaps only the latest two and so is quicker, but is accurate only while the
  degree is too low to tell neighbouring inputs apart.

Only + − × ÷ √ and `sum` are used. Their results are the same to the bit on every platform.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from biasvariance.arrays import Floats


class Step(NamedTuple):
    """qₖ = (candidate − Σ overlaps[j]·qⱼ) × scale, where j runs over the latest polynomials."""

    from_newton: bool
    overlaps: list[Floats]
    scale: Floats


class Root(NamedTuple):
    """The next Newton polynomial is the last one × (x − at) × scale."""

    at: Floats
    scale: Floats


class PolynomialFits(NamedTuple):
    """`weights` (⟨qₖ, y⟩) and `rss` have shape (degrees, sets); `basis` is (degrees, n, sets).

    `constant` is q₀. With counts, each row of `basis` is multiplied by the root of its count.
    """

    constant: Floats
    steps: list[Step]
    roots: list[Root]
    basis: Floats
    weights: Floats
    rss: Floats

    def predict(self, x: Floats) -> Floats:
        """Return every degree's predictions, (degrees, m, sets), at `x`: (m, 1) or (m, sets)."""
        ones = np.ones((len(x), self.weights.shape[1]))
        return np.stack(list(self.expand(ones, lambda values, root: (x - root) * values)))

    def expand(
        self, one: Floats, times_factor: Callable[[Floats, Floats | float], Floats]
    ) -> Iterator[Floats]:
        """Yield each degree's fit in any linear representation of polynomials.

        `one` represents the constant 1, with shape (rows, sets). `times_factor(p, root)` returns
        (x − root)·p as a new array, which may have more rows; rows that an array lacks are zero.
        """
        newton = one
        polynomials = [one * self.constant]
        fit = polynomials[0] * self.weights[0]
        yield fit
        for index, (from_newton, overlaps, scale) in enumerate(self.steps):
            if self.roots:
                newton = times_factor(newton, self.roots[index].at) * self.roots[index].scale
            new = newton.copy() if from_newton else times_factor(polynomials[-1], 0.0)
            for overlap, earlier in zip(overlaps, polynomials[-len(overlaps) :], strict=True):
                new[: len(earlier)] -= overlap * earlier
            new *= scale
            polynomials.append(new)
            fit, lower = self.weights[index + 1] * new, fit
            fit[: len(lower)] += lower
            yield fit


def fit_polynomials(
    x: Floats,
    y: Floats,
    max_degree: int,
    *,
    counts: Floats | None = None,
    evenly_spread: bool = False,
) -> PolynomialFits:
    """Fit degrees 0 to `max_degree` to each column of `x` and `y`, both (n, sets).

    `counts`, of the same shape, says how many times each point is in each set.
    A degree that a set's distinct inputs cannot support repeats the fit below it.
    `evenly_spread` promises inputs in [−1, 1] without outliers, clusters or ties, which allows the
    quicker candidate in the low degrees.
    """
    n, sets = x.shape
    quick_steps = min(n // 3, int(2 * np.sqrt(n))) if evenly_spread else 0
    basis = np.empty((max_degree + 1, n, sets))
    root_counts = None if counts is None else np.sqrt(counts)
    constant = 1 / np.sqrt(n if counts is None else counts.sum(axis=0))
    basis[0] = constant
    roots = newton_polynomials(x, basis[1:], root_counts) if max_degree > quick_steps else []
    weights, length = np.empty((max_degree + 1, sets)), np.zeros(sets)
    residual = np.array(y, dtype=np.float64, order="C")
    if root_counts is not None:
        basis[0] *= root_counts
        residual *= root_counts
    scratch = np.empty((n, sets))
    steps: list[Step] = []

    def inner(a: Floats, b: Floats) -> Floats:
        total: Floats = np.add.reduce(np.multiply(a, b, out=scratch))
        return total

    def remove(direction: Floats, vector: Floats) -> Floats:
        overlap = inner(direction, vector)
        vector -= np.multiply(direction, overlap, out=scratch)
        return overlap

    for degree, new in enumerate(basis):
        if degree:
            from_newton = degree > quick_steps
            if from_newton:
                overlaps = [remove(earlier, new) for earlier in basis[:degree]]
            else:
                np.multiply(x, basis[degree - 1], out=new)
                # ⟨x·qₖ₋₁, qₖ₋₂⟩ = ⟨qₖ₋₁, x·qₖ₋₂⟩, which is the length that the last step found.
                overlaps = [length] if degree > 1 else []
                if overlaps:
                    new -= np.multiply(basis[degree - 2], length, out=scratch)
                overlaps.append(remove(basis[degree - 1], new))
            length = np.sqrt(inner(new, new))
            scale = reciprocal(length)
            new *= scale
            steps.append(Step(from_newton, overlaps, scale))
        weights[degree] = remove(new, residual)
    # Each degree's residual is the next one's plus a part at right angles to it.
    parts = np.concatenate([weights[1:] * weights[1:], inner(residual, residual)[None]])
    rss = parts[::-1].cumsum(axis=0)[::-1]
    return PolynomialFits(constant, steps, roots, basis, weights, rss)


def newton_polynomials(x: Floats, out: Floats, factors: Floats | None = None) -> list[Root]:
    """Fill `out` with degrees 1 and up at the inputs, each scaled to a largest size of 1.

    Each row is multiplied by its entry in `factors`. Where that is 0, the input plays no part.
    """
    columns = np.arange(x.shape[1])
    largest = (x if factors is None else np.where(factors > 0, x, -np.inf)).argmax(axis=0)
    previous = 1.0 if factors is None else factors
    roots = []
    for values in out:
        at = x[largest, columns]
        np.multiply(x - at, previous, out=values)
        largest = np.abs(values).argmax(axis=0)
        scale = reciprocal(values[largest, columns])
        values *= scale
        roots.append(Root(at, scale))
        previous = values
    return roots


def reciprocal(values: Floats) -> Floats:
    """1 / values, with 0 for 0: a column that vanishes at every input takes no part."""
    return 1 / np.where(values == 0, np.inf, values)
