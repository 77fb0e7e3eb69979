"""Section: the mean."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import sympy

import exactlloyd as el
from proofs.cases import labellings, multisets, refusal
from proofs.claims import Claim, Section
from proofs.evidence import computed, exhaustive, symbolic, witness

m, s, q, c, x, w, t = sympy.symbols("m s q c x w t")
SQUARE = [(0, 0), (0, 1), (2, 0), (3, 5)]


def loss(count: Any, total: Any, squares: Any, centre: Any) -> Any:
    return squares - 2 * centre * total + count * centre**2


def decomposition(slip: int) -> Iterator[Any]:
    yield loss(m + w, s + w * x, q + w * x**2, c) - loss(m, s, q, c) - w * (x - c) ** 2
    yield loss(m, s, q, c) - loss(m, s, q, s / m) - (m - slip) * (c - s / m) ** 2


def _gradient(slip: int) -> Iterator[Any]:
    yield sympy.diff(loss(m, s, q, c), c) + 2 * (s - m * c)
    yield s - m * (s / (m + slip))


def _merging(slip: int) -> Iterator[Any]:
    m2, s2 = sympy.symbols("m2 s2")
    one, two, whole = s / m, s2 / m2, (s + s2) / (m + m2)
    yield (m * one + (m2 + slip) * two) / (m + m2 + slip) - whole
    yield (one + two) / 2 - whole - (m2 - m) * (one - two) / (2 * (m + m2))


def _hull_step(slip: int) -> Iterator[Any]:
    share = 1 / (m + 1 + slip)
    yield (s + x) / (m + 1) - ((1 - share) * s / m + share * x)


def _repeats(slip: int) -> Iterator[Any]:
    i = sympy.Symbol("i", integer=True)
    for power in range(3):
        yield sympy.summation(x**power, (i, 1 - slip, w)) - w * x**power


def _engine_decomposes(points: tuple[tuple[int, int], ...]) -> bool:
    mean = el.mean(points)
    by_coordinate = tuple(
        Fraction(sum(values), len(points)) for values in zip(*points, strict=True)
    )
    direct = sum((a - 1) ** 2 + (b - 2) ** 2 for a, b in points)
    return mean.centre == by_coordinate and mean.at((1, 2)).loss == direct


def _weights_repeat(weights: tuple[int, ...]) -> bool:
    copies = [point for point, count in zip(SQUARE, weights, strict=True) for _ in range(count)]
    weighted, plain = el.mean(SQUARE, weights=weights), el.mean(copies)
    return (weighted.centre, weighted.loss) == (plain.centre, plain.loss)


def _squared_manhattan() -> list[object]:
    def total(points: Any, centre: Any) -> Any:
        gaps: Any = [
            el.objective([p], [centre], kind="k-median", distance="manhattan") for p in points
        ]
        return sum(gap * gap for gap in gaps)

    points = [(0, 0), (2, 0)]
    mean = el.mean(points).centre
    return [total(points, (1, 1)), total(points, mean) + 2 * total([mean], (1, 1))]


def _update_is_linear(case: tuple[tuple[int, ...], int]) -> bool:
    (labels, d), k, steps = case, 3, 0
    points = [[i * i + a for a in range(d)] for i in range(len(labels))]
    sums, counts = [[Fraction(0)] * d for _ in range(k)], [0] * k
    for point, j in zip(points, labels, strict=True):
        counts[j] += 1
        for a in range(d):
            sums[j][a], steps = sums[j][a] + point[a], steps + 1
    for j, a in product(range(k), range(d)):
        sums[j][a], steps = sums[j][a] / (counts[j] or 1), steps + 1
    same = tuple(map(tuple, sums)) == el.update_centres(points, labels, k, empty="zero")
    return same and steps == (len(labels) + k) * d


SECTION = Section(
    "The mean",
    """Squared distance is a sum over coordinates, so take one. Let a cluster have the count or
    total weight m, the sum s = Σwx and the sum of squares q = Σwx², and put f(c) = q − 2cs + mc².
    Identities in m, s and q hold for every n at once.""",
    [
        Claim(
            "mean-decomposition",
            """A cluster's loss about c is its loss about μ, plus m‖c − μ‖². So the mean, taken
            coordinate by coordinate, is the one best centre, and a given offset from it costs in
            proportion to the cluster's size.""",
            "m > 0",
            evidence=[
                symbolic(
                    """f grows by w(x − c)² when x joins with weight w, so f is the loss. And
                    f(c) = f(s/m) + m(c − s/m)².""",
                    decomposition,
                    outside="""induction on n, the sum over coordinates, and that a square is
                    positive unless its root is 0""",
                    control="the factor m − 1",
                ),
                exhaustive(
                    """el.mean agrees with the definitions at c = (1, 2), on every multiset of at
                    most 4 of the points (0, 0), (0, 1), (2, 0), (3, 5).""",
                    lambda: multisets(SQUARE, 4),
                    _engine_decomposes,
                ),
            ],
        ),
        Claim(
            "deviations-cancel",
            "The loss has the gradient −2Σ(x − c), and the deviations x − μ add up to zero.",
            "m > 0. That this stationary point is a minimum needs the decomposition",
            evidence=[
                symbolic(
                    "f′(c) = −2(s − mc), which is 0 at s/m.",
                    _gradient,
                    outside="that Σ(x − c) = s − mc, in each coordinate",
                    control="the centre s/(m + 1)",
                )
            ],
        ),
        Claim(
            "decomposition-needs-squares",
            "The decomposition does not carry over to every distance.",
            "none",
            evidence=[
                computed(
                    """With squared Manhattan distance, the points (0, 0), (2, 0) and c = (1, 1),
                    its two sides are `8` and `4`.""",
                    _squared_manhattan,
                )
            ],
        ),
        Claim(
            "outlier-drags-mean",
            "One far point pulls the mean after it without limit: by t/m when it moves by t.",
            "the cluster keeps its members",
            evidence=[
                symbolic(
                    "(s + t)/m − s/m = t/m.",
                    lambda slip: [(s + t) / m - s / m - t / (m + slip)],
                    outside="taking each coordinate in turn",
                    control="t/(m + 1)",
                )
            ],
        ),
        Claim(
            "mean-in-hull",
            "The mean lies in its cluster's convex hull, though not always on one of the points.",
            "m > 0",
            evidence=[
                symbolic(
                    "The mean with one more point x is (1 − η)μ + ηx, where η = 1/(m + 1).",
                    _hull_step,
                    outside="induction on m, and that 0 < η ≤ 1",
                    control="η = 1/(m + 2)",
                ),
                computed("The mean of 0 and 2 is `1`.", lambda: [el.mean([0, 2]).centre]),
            ],
        ),
        Claim(
            "mean-of-means",
            """Cluster means, weighted by size, give the mean of all the points. Their plain average
            also does if the sizes agree, and may miss it otherwise.""",
            "no cluster is empty",
            evidence=[
                symbolic(
                    """For two clusters the weighted form is exact, and the plain one is off by
                    (m₂ − m₁)(μ₁ − μ₂)/(2(m₁ + m₂)).""",
                    _merging,
                    outside="induction on k, merging one cluster at a time",
                    control="one weight is too large by 1",
                ),
                computed(
                    "For {0} and {2, 4} the plain average is `3/2`, and the mean is `2`.",
                    lambda: [
                        el.mean(el.update_centres([0, 2, 4], [0, 1, 1])).centre,
                        el.mean([0, 2, 4]).centre,
                    ],
                ),
            ],
        ),
        Claim(
            "weighted-mean",
            "With weights, the best centre is Σwx/Σw.",
            "real weights",
            "conditional",
            """It is the one minimiser when Σw > 0. It is undefined when Σw = 0, and is the
            maximiser when Σw < 0. exactlloyd takes no negative weight.""",
            evidence=[
                symbolic(
                    "The decomposition holds for any real weights with m = Σw ≠ 0.",
                    decomposition,
                    outside="induction on n, the sum over coordinates, and the sign of m(c − μ)²",
                    control="the factor m − 1",
                ),
                witness(
                    """With weights −1, −1 on 0 and 2, the loss is `-2` at the formula's centre 1
                    but `-4` at 0. The weights 1, −1 are `refused`.""",
                    lambda: [
                        *(loss(-2, -2, -4, centre) for centre in (1, 0)),
                        refusal(lambda: el.mean([0, 2], weights=[1, -1])),
                    ],
                ),
            ],
        ),
        Claim(
            "weights-are-repeats",
            "A whole weight w acts as w copies of its point, so weights of 1 give the plain mean.",
            "whole weights, not all 0",
            evidence=[
                symbolic(
                    "w copies of x add w, wx and wx² to m, s and q.",
                    _repeats,
                    outside="that the mean and the loss depend on m, s and q alone",
                    control="one copy too many",
                ),
                exhaustive(
                    "el.mean agrees both ways, for all weights from 0 to 2 on four points.",
                    lambda: filter(any, labellings(4, 3)),
                    _weights_repeat,
                ),
            ],
        ),
        Claim(
            "update-cost",
            "Updating all the means takes O(nd) steps.",
            "an arithmetic operation is one step, which long fractions are not",
            "conditional",
            """It takes O((n + k)d), which is O(nd) if k ≤ n. Picking out each cluster with a mask
            of its own adds nk comparisons.""",
            proof="Add each point to its cluster's sum, then divide each of the k sums.",
            evidence=[
                exhaustive(
                    """That method counts (n + k)d operations on coordinates and agrees with
                    el.update_centres, for all labels with n ≤ 3, k = 3 and d ≤ 3.""",
                    lambda: product([z for n in (1, 2, 3) for z in labellings(n, 3)], (1, 2, 3)),
                    _update_is_linear,
                )
            ],
        ),
    ],
)
