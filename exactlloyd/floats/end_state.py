"""A result's labels, centres and loss, each held against its exact value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import isqrt
from typing import cast

import numpy as np

from exactlloyd.core.budget import Progress
from exactlloyd.core.points import Centre, Point
from exactlloyd.core.problem import Problem
from exactlloyd.engine.clusters import Clusters
from exactlloyd.engine.loop import solve
from exactlloyd.engine.records import Move
from exactlloyd.floats.findings import Audit, Deviation
from exactlloyd.floats.misplaced import Misplaced, strict_moves
from exactlloyd.floats.tolerances import Cluster, Tolerances
from exactlloyd.study.centres import best_centres


def examine(
    clusters: Clusters,
    loss: Fraction | None,
    precision: str,
    stored: bool,
    progress: Progress | None,
) -> Audit:
    """`stored` says whether the points are floats of that precision, rather than rounded to it."""
    problem, points, best = clusters.problem, clusters.points, best_centres(clusters)
    tolerances, W = Tolerances.of(points, precision, stored), clusters.squared_loss(best)
    means = tuple([mean and points.from_grid(mean) for mean in best])
    deviations, used = _measure(clusters, means, tolerances)
    checked_loss = None
    if loss is not None:
        checked_loss = Deviation(loss, W, *tolerances.loss(W, list(used.values()), loss > W))

    exact, moves = _exact_state(problem, best, tolerances)
    centres, reported = tuple(map(points.from_grid, exact)), problem.grid_centres
    blurs = [_blur(centre, used.get(j), tolerances) for j, centre in enumerate(centres)]
    off_centre = strict_moves(problem, reported) if reported else ()
    onward = solve(replace(problem, centres=centres), progress=progress) if moves else None
    return Audit(
        problem=problem,
        precision=precision,
        means=means,
        exact_loss=W,
        centres=deviations,
        loss=checked_loss,
        misplaced=Misplaced(points, moves, centres, blurs),
        off_centre=Misplaced(points, off_centre, problem.centres or (), blurs),
        gain=W - cast(Fraction, onward.loss) if onward else Fraction(0),
        rounds_left=onward.round_count - 1 if onward else 0,
        start=None,
        remarks=tuple(_oddities(problem, means, tolerances)),
    )


def _measure(
    clusters: Clusters, means: Sequence[Point | None], tolerances: Tolerances
) -> tuple[dict[int, tuple[Deviation, ...]], dict[int, Cluster]]:
    """Each reported centre against its mean, and the facts of each cluster that has points."""
    problem, deviations, used = clusters.problem, {}, {}
    counts = np.bincount(problem.labels or (), minlength=problem.k).tolist()
    for j, mean in enumerate(means):
        if mean is None:
            continue
        errors = (Fraction(0),) * len(mean)
        if problem.centres:
            axes = zip(problem.centres[j], mean, tolerances.centre(mean, counts[j]), strict=True)
            deviations[j] = tuple(Deviation(c, m, *allowance) for c, m, allowance in axes)
            errors = tuple(abs(axis.error) * axis.holds for axis in deviations[j])
        weight = Fraction(clusters.sizes[j], clusters.weight_scale)
        used[j] = Cluster(counts[j], weight, mean, errors)
    return deviations, used


def _blur(centre: Point, cluster: Cluster | None, tolerances: Tolerances) -> Point:
    """How far rounding may have moved a centre: two roundings, and its error if that is usual.

    The errors of m additions usually grow as √m. The worst case would cover an early stop too.
    """
    blur = [2 * tolerances.u * abs(place) for place in centre]
    if cluster:
        usual = tolerances.centre(centre, isqrt(cluster.members))
        for axis, error in enumerate(cluster.errors):
            blur[axis] += error if error <= usual[axis].tolerance else 0
    return tuple(blur)


def _exact_state(
    problem: Problem, best: Sequence[Centre | None], tolerances: Tolerances
) -> tuple[list[Centre], Sequence[Move]]:
    """The exact means with the unused centres among them, and the points that would move."""
    points = problem.points
    means = [mean for mean in best if mean]
    reported = problem.grid_centres or means[:1] * problem.k
    centres = [mean or centre for mean, centre in zip(best, reported, strict=True)]
    moves = strict_moves(problem, centres)
    if not moves or len(means) == problem.k:
        return centres, moves

    # An unused centre is a rounded number too: often a mean's copy, or a value like the data's.
    def unrounded(centre: Centre) -> Centre:
        place, (p, q) = points.from_grid(centre), centre
        allowed = tolerances.centre(place, points.n)
        for rival in (*means, (tuple(round(Fraction(v, q)) for v in p), 1)):
            gaps = zip(points.from_grid(rival), place, allowed, strict=True)
            if all(abs(a - b) <= allowance.tolerance for a, b, allowance in gaps):
                return rival
        return centre

    meant = [mean or unrounded(centre) for mean, centre in zip(best, reported, strict=True)]
    return (centres, moves) if strict_moves(problem, meant) else (meant, ())


def _oddities(
    problem: Problem, means: Sequence[Point | None], tolerances: Tolerances
) -> Iterator[str]:
    firsts: dict[Point, int] = {}
    for j, mean in enumerate(means):
        if mean and (first := firsts.setdefault(mean, j)) != j:
            yield f"c{first + 1} and c{j + 1} have the same mean."
    for j, centre in enumerate(problem.centres or ()):
        if means[j] is None and centre in firsts:
            yield f"c{j + 1} is unused, and equals c{firsts[centre] + 1}."
        elif means[j] is None:
            ends = zip(centre, tolerances.axes, tolerances.centre(centre, 1), strict=True)
            inside = all(a.low - slack <= c <= a.high + slack for c, a, (slack, _) in ends)
            yield f"c{j + 1} is unused{'' if inside else ', and lies outside the data'}."
