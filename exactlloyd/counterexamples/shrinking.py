"""Making a counterexample small: take any simpler case that still fails, until none does."""

from collections.abc import Callable, Iterator
from itertools import chain, permutations, product
from math import prod

from exactlloyd.core.distances import nearest_centres
from exactlloyd.core.points import Row
from exactlloyd.core.rules import Rules
from exactlloyd.counterexamples.backwards import Places, grouped, surroundings
from exactlloyd.counterexamples.cases import Case
from exactlloyd.counterexamples.grids import MARGIN

MAX_TRIALS = 20_000
MAX_PLACES = 200
"""Centres are solved for only in a box of at most this many places."""


def shrunk(case: Case, fails: Callable[[Case], bool], rules: Rules) -> Case:
    """The simplest failing case that small changes lead to."""
    tried = {case}
    while len(tried) < MAX_TRIALS:
        own = _size(case)
        for simpler in chain(_smaller(case), _solved_again(case, rules), _plainer(case)):
            if simpler not in tried and _size(simpler) < own:
                tried.add(simpler)
                if fails(simpler):
                    case = simpler
                    break
        else:
            break
    return case


def _size(case: Case) -> tuple[object, ...]:
    values = [x for row in case.points + case.centres for x in row]
    magnitude = sum(2 * abs(x) + (x < 0) for x in values)
    return len(case.points), case.k, len(case.points[0]), magnitude, case.points


def _smaller(case: Case) -> Iterator[Case]:
    """With one point, cluster or coordinate fewer."""
    points, centres, labels = case

    def relabelled(points: tuple[Row, ...], labels: tuple[int, ...]) -> Case:
        return Case(points, centres, tuple(map(sorted(set(labels)).index, labels)))

    for i in range(len(points) if len(points) > 1 else 0):
        yield relabelled(points[:i] + points[i + 1 :], labels[:i] + labels[i + 1 :])
    for j in range(len(centres) if len(centres) > 1 else 0):
        yield Case(points, centres[:j] + centres[j + 1 :])
    for gone, kept in permutations(sorted(set(labels)), 2):
        yield relabelled(points, tuple([kept if z == gone else z for z in labels]))
    for axis in range(len(points[0]) if len(points[0]) > 1 else 0):
        yield _with_rows(case, [row[:axis] + row[axis + 1 :] for row in points + centres])


def _solved_again(case: Case, rules: Rules) -> Iterator[Case]:
    """Without a point that is alone in its cluster, whose centre then starts in its place.

    The other centres are solved for, so that the other points start with the same labels.
    """
    box = surroundings(case.points, MARGIN)
    if not case.centres or len(case.points) == 1 or prod(map(len, box)) > MAX_PLACES:
        return
    tie, places = rules.tie_rule, Places(box, rules.distance)
    nearest = nearest_centres(case.points, [(c, 1) for c in case.centres], rules.distance)
    labels = [tie(tied, None) if len(tied) > 1 else tied[0] for tied in nearest]
    for i in [i for i, z in enumerate(labels) if labels.count(z) == 1]:
        points = case.points[:i] + case.points[i + 1 :]
        groups = grouped(points, labels[:i] + labels[i + 1 :], case.k)
        pinned = {labels[i]: case.points[i]}
        centres = places.centres_for(
            groups, pinned, lambda a, b: tie((min(a, b), max(a, b)), None) == a
        )
        if centres:
            yield Case(points, centres)


def _plainer(case: Case) -> Iterator[Case]:
    """With numbers nearer to 0, or points in order."""
    rows = list(case.points + case.centres)
    for share in (2, 5, 7, 8, 9):
        yield _with_rows(case, [tuple([(x * share + 5) // 10 for x in row]) for row in rows])
    for axis, sign in product(range(len(rows[0])), (1, -1)):
        for origin in sorted({row[axis] for row in rows}):
            yield _with_rows(case, [_put(row, axis, sign * (row[axis] - origin)) for row in rows])
    for at, axis in product(range(len(rows)), range(len(rows[0]))):
        x = rows[at][axis]
        for value in (0, x // 2, x - x // 8, x - 1, x + 1):
            yield _with_rows(case, [*rows[:at], _put(rows[at], axis, value), *rows[at + 1 :]])
    order = sorted(range(len(case.points)), key=case.points.__getitem__)
    labels = case.labels and tuple([case.labels[i] for i in order])
    yield Case(tuple(sorted(case.points)), case.centres, labels)


def _put(row: Row, axis: int, value: int) -> Row:
    return (*row[:axis], value, *row[axis + 1 :])


def _with_rows(case: Case, rows: list[Row]) -> Case:
    n = len(case.points)
    return Case(tuple(rows[:n]), tuple(rows[n:]), case.labels)
