"""Section: medoids."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import sympy

import exactlloyd as el
from proofs.cases import multisets
from proofs.claims import Claim, Section
from proofs.evidence import computed, exhaustive, symbolic, witness

Cluster = tuple[tuple[int, int], ...]
FIVE = [0, 0, 0, 1, 2]
GRID = "every multiset of at most 4 points from {0, 1, 3} × {0, 2}"


def _clusters() -> Iterator[Cluster]:
    return multisets(product((0, 1, 3), (0, 2)), 4)


def _places(points: Any, squared: bool = False) -> list[Any]:
    return sorted(set(el.medoids(points, squared=squared).centres or ()))


def _chebyshev(x: Any, y: Any) -> Any:
    return max(abs(a - b) for a, b in zip(x, y, strict=True))


def _squares_pick_nearest_to_mean(points: Cluster) -> bool:
    a, b = el.mean(points).centre
    offsets = {p: (p[0] - a) ** 2 + (p[1] - b) ** 2 for p in points}
    sums = {p: sum((p[0] - x) ** 2 + (p[1] - y) ** 2 for x, y in points) for p in points}
    return _least(offsets) == _least(sums) == _places(points, squared=True)


def _least(costs: dict[Any, Any]) -> list[Any]:
    return sorted(place for place, cost in costs.items() if cost == min(costs.values()))


def _any_distance_serves(points: Cluster) -> bool:
    sums = {p: sum(_chebyshev(p, x) for x in points) for p in points}
    return sorted(set(el.medoids(points, distance=_chebyshev).centres or ())) == _least(sums)


def _dragged(slip: int) -> Iterator[Any]:
    n, t = sympy.symbols("n t")
    yield (t + (n - 1 + slip) * t) / n - t


def _evaluations(m: int) -> int:
    pairs = set()

    def distance(x: Any, y: Any) -> Fraction:
        pairs.add((x, y))
        return Fraction(_chebyshev(x, y))

    el.medoids(range(m), distance=distance)
    return len(pairs)


SECTION = Section(
    "Medoids",
    """A medoid is a member of the cluster with the least sum of distances to the members. Some
    texts say this in words, and then give a formula that adds up squared distances.""",
    [
        Claim(
            "medoid-is-a-member",
            "A medoid is always one of the points, and need not be the one nearest the mean.",
            "m > 0. There can be several",
            evidence=[
                exhaustive(
                    f"el.medoids gives members, and at least one, on {GRID}.",
                    _clusters,
                    lambda points: set() < set(_places(points)) <= set(points),
                ),
                computed(
                    """0, 0, 0, 1, 2 have the medoid `0`, but their mean `3/5` is nearer to 1. The
                    medoids of 0, 1 are `0, 1`.""",
                    lambda: [_places(FIVE), el.mean(FIVE).centre, _places([0, 1])],
                ),
            ],
        ),
        Claim(
            "squared-medoid-formula",
            "The member with the least sum of squared distances has the least sum of distances.",
            "Euclidean distance",
            "false",
            "The squared formula picks the member nearest the mean. For a medoid, drop the square.",
            proof="By the decomposition, the squared sum at c is a constant plus m‖c − μ‖².",
            evidence=[
                witness(
                    """On 0, 0, 0, 1, 2 the squares pick `1` and the distances `0`. On (0, 0),
                    (0, 0), (1, 0), (3, 1) they pick `(1, 0)` and `(0, 0)`.""",
                    lambda: [
                        _places(points, squared)
                        for points in (FIVE, [(0, 0), (0, 0), (1, 0), (3, 1)])
                        for squared in (True, False)
                    ],
                ),
                exhaustive(
                    f"The corrected statement, on {GRID}.", _clusters, _squares_pick_nearest_to_mean
                ),
            ],
        ),
        Claim(
            "squared-medoid-resists-outliers",
            "The centre that the squared formula picks resists outliers.",
            "Euclidean distance",
            "false",
            """Two outliers can take it anywhere, however large the cluster. On the line the true
            medoid is a median, so a minority cannot pull it out of the others' range.""",
            evidence=[
                witness(
                    """With eight points at 0, one at 1000 and one at 9000, the squares pick `1000`
                    and the distances `0`.""",
                    lambda: [_places([0] * 8 + [1000, 9000], s) for s in (True, False)],
                ),
                symbolic(
                    "For any n and t, the mean of n − 2 zeros, t and (n − 1)t is the member t.",
                    _dragged,
                    outside="that the formula picks the member nearest the mean",
                    control="the last point is nt",
                ),
            ],
        ),
        Claim(
            "medoid-any-distance",
            "Medoids can be used with any distance.",
            "m > 0",
            "conditional",
            """That holds for the definition in words, which needs only a table of distances. A
            formula written with the squared norm is tied to that norm.""",
            evidence=[
                exhaustive(
                    f"el.medoids follows the definition under the maximum norm, on {GRID}.",
                    _clusters,
                    _any_distance_serves,
                )
            ],
        ),
        Claim(
            "medoid-cost",
            "Finding a medoid takes time quadratic in the cluster's size.",
            "evaluating a distance is one step",
            "conditional",
            """m² evaluations are enough for any distance. Special cases need fewer: the squared
            formula takes O(md) steps, by way of the mean.""",
            proof="Each of m candidates has a sum of m distances.",
            evidence=[
                exhaustive(
                    """Given a distance function, el.medoids asks it about at least m(m − 1)/2 and
                    at most m² pairs, for the points 0, …, m − 1 and each m ≤ 12.""",
                    lambda: range(1, 13),
                    lambda m: m * (m - 1) // 2 <= _evaluations(m) <= m * m,
                )
            ],
        ),
    ],
)
