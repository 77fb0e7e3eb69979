"""Choosing between the plain and the filtered way to label points. Their results are the same."""

from exactlloyd.core.budget import Progress
from exactlloyd.core.problem import Problem
from exactlloyd.engine.clusters import Clusters


def clusters_for(
    problem: Problem, fast: bool | None = None, progress: Progress | None = None
) -> Clusters:
    """Unlabelled clusters for this problem."""
    return Clusters(problem)
