"""Guess two labellings, then move the points until each labelling leads to the other.

Where the distance does not match the update, cycles exist that have no ties, but they are too
rare to meet by chance. Floats only steer the climb; the exact loop judges where it ends.
"""

from collections.abc import Iterator, Sequence
from math import lcm
from operator import ne
from random import Random

from exactlloyd.core.points import Row
from exactlloyd.core.rules import Rules
from exactlloyd.counterexamples.backwards import grouped
from exactlloyd.counterexamples.cases import Case, Space
from exactlloyd.counterexamples.float64 import Labels, Vector, centre_of, gap

STEPS = 600
WIDTH = 40
MOST_POINTS = 8
CLEARANCE = 0.01
"""The share by which a point should prefer its centre, so that ties are not good enough."""


def climbs(space: Space, attempts: int, seed: int) -> Iterator[Case]:
    """Where each attempt ends, with two clusters and at least four points."""
    random = Random(seed)
    for _ in range(attempts):
        n, d = random.randint(4, min(space.max_n, MOST_POINTS)), space.max_d
        first, second = _guess(random, n)
        points = _climb(random, d, first, second, space.rules)
        if space.start == "labels":
            yield Case(tuple(points), labels=first)
        else:
            scale = lcm(2, second.count(0), second.count(1))  # Makes the centres whole.
            points = [tuple([scale * x for x in point]) for point in points]
            centres = _centres(points, second, space.rules)
            yield Case(tuple(points), tuple([tuple(map(round, c)) for c in centres]))


def _guess(random: Random, n: int) -> tuple[Labels, Labels]:
    while True:
        first, second = (tuple([random.randrange(2) for _ in range(n)]) for _ in range(2))
        if len(set(first)) == len(set(second)) == 2 and 1 < sum(map(ne, first, second)) < n - 1:
            return first, second


def _climb(random: Random, d: int, first: Labels, second: Labels, rules: Rules) -> list[Row]:
    def error(points: list[Row]) -> float:
        return _shortfall(points, first, second, rules) + _shortfall(points, second, first, rules)

    points = [tuple([random.randrange(WIDTH) for _ in range(d)]) for _ in first]
    least = error(points)
    for _ in range(STEPS):
        if not least:
            break
        i, axis = random.randrange(len(points)), random.randrange(d)
        moved = list(points[i])
        moved[axis] += round(random.uniform(-1, 1) * random.choice((WIDTH, WIDTH / 5)))
        trial = [*points[:i], tuple(moved), *points[i + 1 :]]
        if (value := error(trial)) <= least:
            points, least = trial, value
    return points


def _centres(points: Sequence[Row], labels: Labels, rules: Rules) -> list[Vector]:
    return [centre_of(group, rules) for group in grouped(points, labels, 2)]


def _shortfall(points: Sequence[Row], labels: Labels, wanted: Labels, rules: Rules) -> float:
    """How far one round from `labels` is from giving `wanted`; 0 if it does."""
    centres, total = _centres(points, labels, rules), 0.0
    for x, z in zip(points, wanted, strict=True):
        own, other = gap(x, centres[z], rules.distance), gap(x, centres[1 - z], rules.distance)
        total += max(0.0, (own - other) / (own + other or 1) + CLEARANCE)
    return total
