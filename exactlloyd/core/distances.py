"""Distances on the integer grid, and the one exact decision: which centres are nearest."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from operator import mul, sub

from exactlloyd.core.points import Centre, Point, Row
from exactlloyd.core.roots import Exact, root_sum, sqrt

_BLOCK = 4096  # Points a pass, so that the table stays small.


def distance_between(x: Point, y: Point, distance: str = "sqeuclidean") -> Exact:
    """The distance between two points given as Fractions."""
    if distance == "manhattan":
        return sum(map(abs, map(sub, x, y)), Fraction(0))
    square = sum(((a - b) ** 2 for a, b in zip(x, y, strict=True)), Fraction(0))
    return sqrt(square) if distance == "euclidean" else square


def gaps(rows: Sequence[Row], place: Row, distance: str, times: int = 1) -> list[int]:
    """For each row x, the Manhattan or else the squared distance from times·x to `place`."""
    if distance == "manhattan":
        return [sum([abs(times * x - c) for x, c in zip(row, place, strict=True)]) for row in rows]
    if len(place) == 1:
        (a,) = place
        return [(u := times * x - a) * u for (x,) in rows]
    if len(place) == 2:
        a, b = place
        return [(u := times * x - a) * u + (v := times * y - b) * v for x, y in rows]
    norm = sum(map(mul, place, place))
    return [
        times * (times * sum(map(mul, x, x)) - 2 * sum(map(mul, x, place))) + norm for x in rows
    ]


def gap_table(
    rows: Sequence[Row], centres: Sequence[Centre], distance: str
) -> Iterable[tuple[int, ...]]:
    """For each row, its `gaps` to the centres, over their common denominator."""
    common = lcm(*[denominator for _, denominator in centres])
    places = [tuple([v * (common // q) for v in p]) if q != common else p for p, q in centres]
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        yield from zip(*[gaps(block, place, distance, common) for place in places], strict=True)


def _order_table(
    rows: Sequence[Row], centres: Sequence[Centre], distance: str
) -> Iterable[tuple[int, ...]]:
    """For each row, integers in the same order as its distances to the centres.

    A common denominator can be k times as long as any one. Then floors are quicker: two unequal
    distances differ by more than 2⁻ᵇⁱᵗˢ, so their floors at that precision differ too.
    """
    denominators = [q for _, q in centres]
    longest = max(denominators).bit_length()
    if lcm(*denominators).bit_length() <= 4 * longest + 200:
        yield from gap_table(rows, centres, distance)
        return
    power = 1 if distance == "manhattan" else 2
    bits, units = 2 * power * longest, [q**power for q in denominators]
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        columns = (
            [(gap << bits) // unit for gap in gaps(block, p, distance, q)]
            for (p, q), unit in zip(centres, units, strict=True)
        )
        yield from zip(*columns, strict=True)


def nearest_centres(
    rows: Sequence[Row], centres: Sequence[Centre], distance: str
) -> list[tuple[int, ...]]:
    """For each row, the indices of all its nearest centres, in increasing order."""
    return [
        (line.index(least),)
        if line.count(least := min(line)) == 1
        else tuple([j for j, gap in enumerate(line) if gap == least])
        for line in _order_table(rows, centres, distance)
    ]


def first_farthest(rows: Sequence[Row], centres: Sequence[Centre], distance: str) -> int:
    """The first row that is farthest from its nearest centre."""
    nearest = list(map(min, _order_table(rows, centres, distance)))
    return nearest.index(max(nearest))


def weighted_total(
    values: Sequence[int], weights: Sequence[int], distance: str, unit: int
) -> Exact:
    """Σ weight·distance / unit, from what `gaps` returned."""
    if distance == "euclidean":
        return root_sum(zip(values, weights, strict=True)) / unit
    return Fraction(sum(map(mul, values, weights)), unit)
