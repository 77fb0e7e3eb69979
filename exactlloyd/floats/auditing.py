"""Checking a floating-point k-means result against exact arithmetic."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from exactlloyd.core.budget import Budget, Progress
from exactlloyd.core.errors import InvalidInput, one_of, quoted
from exactlloyd.core.points import Point
from exactlloyd.core.problem import Problem
from exactlloyd.core.reading import read_centres, read_labels, read_points
from exactlloyd.core.rules import Rules
from exactlloyd.floats.end_state import examine
from exactlloyd.floats.findings import Audit
from exactlloyd.floats.formats import PRECISIONS, precision_of, roundoff
from exactlloyd.floats.lineage import lineage
from exactlloyd.floats.misplaced import Misplaced, strict_moves
from exactlloyd.study.centres import labelled, pose_state

_ALGORITHMS = {"lloyd": "scikit-learn", "elkan": "scikit-learn-elkan"}


def audit(
    points: Any,
    model: Any = None,
    *,
    labels: Any = None,
    centres: Any = None,
    loss: Any = None,
    weights: Any = None,
    start: Any = None,
    preset: str | None = None,
    precision: str | None = None,
    names: Any = None,
    floats: str | None = None,
    budget: float | None = 10,
    progress: Progress | None = None,
) -> Audit:
    """Check a fitted model, or labels, centres and a loss. docs/audit.md describes the result.

    >>> audit([2, 4, 7, 7], labels=[1, 1, 0, 0], centres=[7.0, 4.0, 2.0], loss=4.0)
    <Audit: fails, labels, centres, loss>
    """
    Budget(budget)  # Refuses a bad one before the work begins.
    if model is not None:
        given = labels, centres, loss, start, preset
        pairs = zip(given, _read_model(model), strict=True)
        labels, centres, loss, start, preset = (own if x is None else x for x, own in pairs)
    if floats is None and getattr(points, "dtype", None) == "float16":
        floats = "binary"  # Libraries widen it first, and so never see its decimals.
    rules, loss = Rules.of(preset=preset), None if loss is None else _read_loss(loss)
    is_guess = precision is None and not hasattr(centres, "dtype")
    precision = one_of("precision", precision or precision_of(points, centres), PRECISIONS)
    problem = pose_state(points, centres, labels, weights=weights, names=names, floats=floats)
    if problem.labels is None:
        problem = replace(problem, labels=tuple(labelled(problem).close_round().labels))
    origin = None if start is None else _from_start(problem, start, rules, floats)
    stored = problem.points.floats == "binary" and precision in ("float64", precision_of(points))
    clusters = labelled(problem)
    found = examine(clusters, loss, precision, stored, progress)

    remarks = list(found.remarks)
    if "near-tie" in found.causes and problem.points.floats == "decimal":
        state = {"labels": problem.labels, "centres": centres, "weights": weights}
        binary = read_points(points, "binary")
        if binary.floats == "binary" and audit(binary, **state, precision=precision).fixed_point:
            remarks.append(
                "Storing the decimal data in binary explains the near-ties: for the floats' "
                "binary values, the labels are an exact fixed point."
            )
    if is_guess and precision == "float64" and _looks_single(found):
        remarks.append("If the library worked in float32, give that as the precision.")
    if not found and (limit := _early_stop(model)):
        remarks.append(f"The model may have stopped early, on its {limit}.")
    if hasattr(model, "predict"):
        remarks += _predictions(problem, _predicted(model, points), found.off_centre.blurs)
    traced = lineage(origin, clusters, Budget(budget, progress)) if origin else None
    return replace(found, start=traced, remarks=tuple(remarks))


def _read_model(model: Any) -> tuple[Any, ...]:
    """Its labels, centres, loss, start and preset."""
    if not (hasattr(model, "labels_") and hasattr(model, "cluster_centers_")):
        raise InvalidInput(
            f"model: {quoted(model)} is not a fitted k-means model; fit it first, "
            "take a pipeline's last step, or give labels= and centres="
        )
    preset, init = _ALGORITHMS.get(getattr(model, "algorithm", "")), getattr(model, "init", None)
    start = init if preset and not (isinstance(init, str) or callable(init)) else None
    return model.labels_, model.cluster_centers_, getattr(model, "inertia_", None), start, preset


def _from_start(problem: Problem, start: Any, rules: Rules, floats: str | None) -> Problem:
    centres = read_centres(start, problem.points, floats)
    if len(centres) != problem.k:
        raise InvalidInput(
            f"the start has {len(centres)} centres, but the result has {problem.k} clusters; "
            "give the result's centres, with one for each of the start's"
        )
    return replace(problem, centres=centres, labels=None, rules=rules)


def _read_loss(loss: Any) -> Fraction:
    try:
        ((reported,),) = read_points([loss[()] if isinstance(loss, np.ndarray) else loss])
    except ValueError:
        raise InvalidInput(
            f"loss: {quoted(loss)} will not do; give the squared loss as one finite number"
        ) from None
    return reported


def _looks_single(found: Audit) -> bool:
    """Whether centres fail, but by no more than float32's coarser rounding could explain."""
    ratio = roundoff("float32") / roundoff("float64")
    errors = (axis for j in found.wrong_centres for axis in found.centres[j])
    return bool(found.wrong_centres) and all(abs(a.error) <= ratio * a.tolerance for a in errors)


def _early_stop(model: Any) -> str | None:
    most, tol = getattr(model, "max_iter", None), getattr(model, "tol", 0)
    if most and getattr(model, "n_iter_", None) == most:
        return f"max_iter={most}; raise that"
    return f"tol={tol}; fit with tol=0" if tol else None


def _predicted(model: Any, points: Any) -> Any:
    try:
        return model.predict(points)
    except ValueError as error:
        raise InvalidInput(
            f"model: its predict refuses these points, with {quoted(str(error))}; "
            "give them in the type, shape and column order that it was fitted on"
        ) from None


def _predictions(problem: Problem, predicted: Any, blurs: Sequence[Point]) -> list[str]:
    labels, centres = read_labels(predicted, problem.points, problem.k), problem.grid_centres or ()
    if labels == problem.labels:
        return []
    moves = strict_moves(replace(problem, labels=labels), centres)
    if Misplaced(problem.points, moves, problem.centres or (), blurs).only_near_ties:
        return []
    return [
        f"The model's predict fails: it leaves {len(moves):,} of these points away from their "
        "nearest centres. Audit its labels to see which."
    ]
