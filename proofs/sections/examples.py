"""Section: worked examples."""

from collections.abc import Iterator
from typing import Any

import z3

import exactlloyd as el
from exactlloyd.core.rationals import decimal_text
from proofs.cases import clusters, from_one
from proofs.claims import Claim, Section
from proofs.evidence import computed, solved
from proofs.sections.medians import absolute_loss

FIVE = [0, 2, 3, 9, 10]
SIX = [0, 1, 8, 9, 20, 21]
STUCK = [0, 1, "29/2"]
TRIANGLE = [(0, 0), (2, 0), (0, 2)]
PLANE = [(1, 2), (2, 1), (4, 5), (5, 4), (3, 3)]


def _round(number: int) -> list[object]:
    step = el.run(FIVE, [0, 3]).rounds[number]
    return [step.centres, step.held_loss, clusters(step), step.loss]


def _terms(step: el.Round) -> list[object]:
    return [row[label] for row, label in zip(step.distances(), step.labels, strict=True)]


def _optimum(points: Any, k: int) -> object:
    best = el.optimum(points, k)
    return best.loss if best.proved else "not proved"


def _five_at_the_ends() -> list[object]:
    run = el.run(FIVE, [0, 3])
    start, tied, end = run.rounds[0], run.rounds[1], run.rounds[-1]
    at_tie = list(tied.distances("euclidean")[2])
    return [from_one(start.labels), start.loss, at_tie, run.outcome, _terms(end), _optimum(FIVE, 2)]


def _printed() -> list[object]:
    run = el.run(FIVE, [0, 3])
    centres = [decimal_text(x, 6) for step in run.rounds[1:] for (x,) in step.centres or ()]
    return [[decimal_text(step.loss, 6) for step in run.rounds], centres, list(run.labels)]


def _stuck() -> list[object]:
    run = el.run(SIX, STUCK)
    end = run.rounds[-1]
    return [clusters(end), run.centres, len(end.ties), _terms(end), run.loss]


def _better(centres: list[str]) -> list[object]:
    start = el.run(SIX, centres).rounds[0]
    parts = [el.mean([SIX[i] for i in group]).loss for group in start.groups]
    return [clusters(start), parts, start.loss, _optimum(SIX, len(centres))]


def _three_points() -> list[object]:
    points = [0, 2, 9]
    mean, median, medoids = el.mean(points), el.median(points), el.medoids(points)
    at_mean = el.objective(points, [mean.centre], kind="k-median")
    squared = [mean.centre, mean.loss, mean.at(2).loss]
    return [*squared, median.centre, median.loss, at_mean, list(medoids.costs), medoids.centres]


def _triangle() -> list[object]:
    corner = el.median(TRIANGLE).centre
    far, near = (el.objective(TRIANGLE, [c], kind="k-median") for c in (corner, ("1/2", "1/2")))
    sign = "less" if near < far else "not less"
    return [corner, far, near, sign, el.geometric_median(TRIANGLE).loss]


def _offset() -> list[object]:
    mean = el.mean([1, 2, 6])
    at_mean, at_two = (_terms(el.run([1, 2, 6], [c]).rounds[0]) for c in (mean.centre, 2))
    return [mean.centre, at_mean, mean.loss, at_two, mean.at(2).loss, mean.at(2).extra]


def _flat_bottom(slip: int) -> Iterator[Any]:
    c = z3.Real("c")
    loss = absolute_loss([0, 2, 9, 11], c)
    yield z3.If(z3.And(c >= 2, c <= 9 + slip), loss == 18, loss > 18)


def _unused_centre() -> list[object]:
    run = el.run([0, 4, 5], [0, 4, 100])
    return [clusters(run.rounds[0]), run.centres, run.round_count, run.loss]


def _one_update() -> list[object]:
    run = el.run(PLANE, labels=[0, 0, 1, 1, 0])
    sums = [tuple(len(g) * v for v in c) for g, c in zip(run.groups, run.centres, strict=True)]
    return [sums, list(run.centres), run.round_count, run.loss, _optimum(PLANE, 2)]


SECTION = Section(
    "Worked examples",
    "Each is recomputed through exactlloyd's public functions.",
    [
        Claim(
            "five-points",
            "From the centres 0, 3, the points 0, 2, 3, 9, 10 reach their optimum in three rounds.",
            "the default rules",
            evidence=[
                computed(
                    "Round 1: centres `(0, 6)`, J = `50`, then `{0, 2} {3, 9, 10}` and F = `38`.",
                    lambda: _round(1),
                ),
                computed(
                    """Round 2: centres `(1, 22/3)`, J = `92/3`, then `{0, 2, 3} {9, 10}` and
                    F = `143/9`.""",
                    lambda: _round(2),
                ),
                computed(
                    """Round 3: centres `(5/3, 19/2)`, J = `31/6`, then `{0, 2, 3} {9, 10}` and
                    F = `31/6`.""",
                    lambda: _round(3),
                ),
                computed(
                    """The start has labels `1, 2, 2, 2, 2` and loss `86`. In round 1 the point 3
                    is at distances `3, 3`, and stays. The end is a `fixed-point` with the terms
                    `25/9, 1/9, 16/9, 1/4, 1/4`, and the proved optimum is `31/6`.""",
                    _five_at_the_ends,
                ),
            ],
        ),
        Claim(
            "five-points-in-decimals",
            """A program that runs this example, and prints each round's centres and its loss after
            reassignment to six decimals, should show the figures below.""",
            "only the figures are checked, as the project holds no such program or printout",
            evidence=[
                computed(
                    """The losses are `86.000000, 38.000000, 15.888889, 5.166667`, which are F and
                    not J. The centres are `0.000000, 6.000000, 1.000000, 7.333333, 1.666667,
                    9.500000`, and the last labels, from 0, are `0, 0, 0, 1, 1`.""",
                    _printed,
                )
            ],
        ),
        Claim(
            "six-points",
            "On 0, 1, 8, 9, 20, 21, a fixed point with three centres loses to the best two.",
            "the default rules",
            evidence=[
                computed(
                    """The centres 0, 1, 29/2 give `{0} {1} {8, 9, 20, 21}`, and stay at
                    `(0, 1, 29/2)` with `0` ties. The terms `0, 0, 169/4, 121/4, 121/4, 169/4` add
                    up to `145`.""",
                    _stuck,
                ),
                computed(
                    """The centres 9/2, 41/2 give `{0, 1, 8, 9} {20, 21}`, costing `65, 1/2`, or
                    `131/2` in all. The optimum for k = 2 is `131/2`.""",
                    lambda: _better(["9/2", "41/2"]),
                ),
                computed(
                    """The centres 1/2, 17/2, 41/2 give `{0, 1} {8, 9} {20, 21}`, costing
                    `1/2, 1/2, 1/2`, or `3/2` in all. The optimum for k = 3 is `3/2`.""",
                    lambda: _better(["1/2", "17/2", "41/2"]),
                ),
            ],
        ),
        Claim(
            "three-points",
            "On 0, 2, 9 the mean wins on squared loss, and the median and medoid on absolute loss.",
            "one cluster",
            evidence=[
                computed(
                    """The mean `11/3` has squared loss `134/3`, against `53` at 2. The median `2`
                    has absolute loss `9`, against `32/3` at the mean. As centres the points cost
                    `11, 9, 16`, so the medoid is `2`.""",
                    _three_points,
                )
            ],
        ),
        Claim(
            "triangle",
            "The coordinatewise median of (0, 0), (2, 0), (0, 2) is not their geometric median.",
            "Euclidean distance",
            evidence=[
                computed(
                    """It is `(0, 0)`, and costs `4`. The centre (1/2, 1/2) costs
                    `sqrt(2)/2 + sqrt(10)`, which is `less`. The least cost is
                    `sqrt(2) + sqrt(6)`.""",
                    _triangle,
                )
            ],
        ),
        Claim(
            "offset-centre",
            "On 1, 2, 6, the centre 2 costs what the decomposition says.",
            "one cluster",
            evidence=[
                computed(
                    """At the mean `3` the terms `4, 1, 9` make `14`. At 2 the terms `1, 0, 16` make
                    `17`, and m(c − μ)² is `3`.""",
                    _offset,
                )
            ],
        ),
        Claim(
            "interval-of-medians",
            "On 0, 2, 9, 11 the least absolute loss is 18, on all of [2, 9] and nowhere else.",
            "one cluster",
            evidence=[
                solved(
                    "For every real centre.",
                    _flat_bottom,
                    control="the interval [2, 10]",
                    linear=True,
                ),
                computed(
                    "As centres the points cost `22, 18, 18, 22`, so the medoids are `(2, 9)`.",
                    lambda: [list((m := el.medoids([0, 2, 9, 11])).costs), m.centres],
                ),
            ],
        ),
        Claim(
            "unused-centre",
            "On 0, 4, 5 from the centres 0, 4, 100, the third centre is never used.",
            "the default rules",
            evidence=[
                computed(
                    """The clusters `{0} {4, 5} {}` give the centres `(0, 9/2, 100)`. Round `1`
                    changes no label, and the loss is `1/2`.""",
                    _unused_centre,
                )
            ],
        ),
        Claim(
            "update-in-the-plane",
            "The clusters {(1, 2), (2, 1), (3, 3)} and {(4, 5), (5, 4)} are stable and optimal.",
            "the default rules",
            evidence=[
                computed(
                    """Their sums `(6, 6), (9, 9)` give the centres `(2, 2), (9/2, 9/2)`. Round `1`
                    changes no label. The loss is `5`, and the proved optimum `5`.""",
                    _one_update,
                )
            ],
        ),
        Claim(
            "translation-agrees",
            "A translation of the lecture notes states the same mathematics as the original.",
            "both texts are at hand",
            "not-checkable",
            """Neither text is part of this project. The numbers that both should give are those
            above. With the two files, `exactlloyd notes compare` compares their mathematics.""",
        ),
    ],
)
