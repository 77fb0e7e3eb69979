"""Choosing starting centres among the points. Only points of positive weight are chosen."""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul

from exactlloyd.core.distances import gaps
from exactlloyd.core.draws import draw_index
from exactlloyd.core.points import Points

INITS = ("k-means++", "farthest-first", "random", "first")


def seed_indices(points: Points, weights: Points | None, k: int, init: str, seed: int) -> list[int]:
    """k points, in the order chosen. They repeat only once nothing else is left to choose."""
    masses = [1] * points.n if weights is None else [w for (w,) in weights.rows]
    counted = [i for i, w in enumerate(masses) if w]
    if init == "first":
        return [counted[j % len(counted)] for j in range(k)]
    chosen: list[int] = []
    squares = [1] * points.n  # D², except that before the first seed all points are alike.
    for j in range(k):
        if init == "farthest-first":
            chosen.append(max(counted, key=squares.__getitem__))
        else:
            chances = seed_chances(masses, squares, chosen)
            chosen.append(draw_index(f"{seed} seed {j}", list(accumulate(chances))))
        if init == "random":
            squares[chosen[-1]] = 0
        else:
            latest = gaps(points.rows, points.rows[chosen[-1]], "sqeuclidean")
            squares = list(map(min, squares, latest)) if j else latest
    return chosen


def seed_chances(
    weights: Sequence[int], squares: Sequence[int], chosen: Sequence[int]
) -> list[int]:
    """Numbers in proportion to each point's chance of being the next k-means++ seed.

    They are w·D². When those are all zero, they are the weights of the points not yet chosen, or
    failing that of all points.
    """
    chances = list(map(mul, weights, squares))
    if not any(chances):
        taken = set(chosen)
        chances = [0 if i in taken else w for i, w in enumerate(weights)]
    return chances if any(chances) else list(weights)
