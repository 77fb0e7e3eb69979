"""Small problems to try claims on, and ways to read their runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, pairwise, product
from random import Random
from typing import Any

import exactlloyd as el
from proofs.evidence import shown

Keywords = dict[str, Any]

GRID = """every multiset of at most 4 points from {0, 1, 3}, started from every pair of centres
    from {0, 1, 2}, every ordering of the centres 0, 2, 5, or every labelling onto two clusters"""


def multisets(values: Iterable[Any], most: int) -> Iterator[tuple[Any, ...]]:
    pool = list(values)
    for n in range(1, most + 1):
        yield from combinations_with_replacement(pool, n)


def labellings(n: int, k: int) -> Iterator[tuple[int, ...]]:
    return product(range(k), repeat=n)


def grid_starts() -> Iterator[Keywords]:
    """The starts that GRID describes."""
    triples = [c for c in product((0, 2, 5), repeat=3) if len(set(c)) == 3]
    for points in multisets((0, 1, 3), 4):
        for centres in [*product(range(3), repeat=2), *triples]:
            yield {"points": points, "centres": centres}
        for labels in labellings(len(points), 2):
            if len(set(labels)) == 2:
                yield {"points": points, "labels": labels}


@cache
def _grid_runs(tie: str, empty: str) -> list[el.Run]:
    return [el.run(**start, tie=tie, empty=empty) for start in grid_starts()]


def grid_runs(ties: str, empties: str) -> Callable[[], Iterator[el.Run]]:
    """The grid's runs under each pair of these rules. Claims share them."""
    pairs = list(product(ties.split(), empties.split()))
    return lambda: (run for pair in pairs for run in _grid_runs(*pair))


def random_points(source: Random, n: int, d: int) -> list[tuple[int, ...]]:
    """Few values, so that ties and equal points are common."""
    return [tuple(source.randint(-1, 2) for _ in range(d)) for _ in range(n)]


def random_start(source: Random) -> Keywords:
    n, k, d = source.randint(2, 7), source.randint(2, 4), source.randint(1, 3)
    return {"points": random_points(source, n, d), "centres": random_points(source, k, d)}


def changes(run: el.Run) -> list[tuple[el.Round, el.Round]]:
    """Each round that changes a label, with the round before it."""
    return [(old, new) for old, new in pairwise(run.rounds) if old.labels != new.labels]


def from_one(labels: Sequence[int]) -> list[int]:
    return [label + 1 for label in labels]


def clusters(step: el.Round) -> str:
    points = step.problem.points
    return " ".join("{" + shown([points[i] for i in group]) + "}" for group in step.groups)


def refusal(call: Callable[[], object]) -> str:
    try:
        call()
    except el.InvalidInput:
        return "refused"
    return "accepted"
