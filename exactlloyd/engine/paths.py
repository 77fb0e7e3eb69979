"""Choosing between the plain and the filtered way. Their results are the same."""

import sys
from collections.abc import Sequence

from exactlloyd.core.points import Centre, Points
from exactlloyd.core.problem import Problem
from exactlloyd.engine.clusters import Clusters
from exactlloyd.engine.plain import PlainClusters

_FILTER_FROM = 1500
"""The work, as n·k·d, from which the loaded filter is the quicker way."""
_LOADING = 100_000
"""The work that the plain way gets through in about the time that loading the filter takes."""

_spent_plainly = 0


def filter_applies(
    points: Points,
    weights: Points | None,
    start: Sequence[Centre],
    k: int,
    fast: bool | None,
) -> bool:
    """Whether to use the filter. A process loads it once it would have repaid the wait."""
    global _spent_plainly
    if fast is None and (work := points.n * k * points.d) >= _FILTER_FROM:
        _spent_plainly += work
        fast = _spent_plainly >= _LOADING or "exactlloyd.fast.filter" in sys.modules
    if not fast or points.planes is None or (weights is not None and weights.planes is None):
        return False
    from exactlloyd.fast.filter import can_bound

    return can_bound(points.planes, start, k)


def clusters_for(problem: Problem, fast: bool | None = None) -> Clusters:
    """Unlabelled clusters for this problem."""
    points, weights, start = problem.points, problem.weights, problem.grid_centres or ()
    if not filter_applies(points, weights, start, problem.k, fast):
        return PlainClusters(problem)
    from exactlloyd.engine.filtered import FilteredClusters

    assert points.planes is not None
    return FilteredClusters(
        problem, points.planes, None if weights is None else weights.planes, start
    )
