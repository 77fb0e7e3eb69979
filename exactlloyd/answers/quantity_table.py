"""The one table of quantity names. `quantities.py` follows paths through it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactlloyd.core.distances import distance_between
from exactlloyd.core.errors import InvalidInput
from exactlloyd.core.points import Point
from exactlloyd.core.problem import Problem
from exactlloyd.core.reading import read_centres
from exactlloyd.core.roots import Exact, exact_sum
from exactlloyd.engine.loop import solve
from exactlloyd.engine.records import Round, Run


class Entry(NamedTuple):
    kind: str
    """A kind of value, or the name of the scope that the path goes on in."""
    get: Callable[..., Any]
    """From the scope's subject, and the arguments if there are any. None means "has none"."""
    takes: str = ""
    """An example of its arguments; in square brackets if they may be left out."""
    searches: bool = False
    """Whether finding it can take long."""


@dataclass(frozen=True)
class Subject:
    """What a path starts from."""

    problem: Problem

    @cached_property
    def run(self) -> Run:
        return solve(self.problem)


def held_labels(step: Round) -> tuple[int, ...] | None:
    """The labels that J is taken over: those from before this round's reassignment."""
    if step.number == 0:
        return None
    labels = list(step.labels)
    for point, old, _ in step.moves:
        labels[point] = old
    for point, _, new in step.relabelled:
        labels[point] = new
    return tuple(labels)


def groups_of(labels: Sequence[int] | None, k: int) -> tuple[tuple[int, ...], ...] | None:
    if labels is None:
        return None
    groups: list[list[int]] = [[] for _ in range(k)]
    for i, label in enumerate(labels):
        groups[label].append(i)
    return tuple(map(tuple, groups))


def loss_terms(
    step: Round, labels: Sequence[int] | None, distance: str | None = None
) -> tuple[Exact, ...] | None:
    """Each point's share of the loss about this round's centres."""
    problem, centres = step.problem, step.centres
    if centres is None or labels is None:
        return None
    return tuple(
        problem.weight(i) * distance_between(x, centres[j], distance or problem.rules.loss)
        for i, (x, j) in enumerate(zip(problem.points, labels, strict=True))
    )


def _cluster_losses(step: Round, labels: Sequence[int] | None) -> tuple[Exact, ...] | None:
    terms, groups = loss_terms(step, labels), groups_of(labels, step.problem.k)
    return terms and groups and tuple(exact_sum(terms[i] for i in group) for group in groups)


def total_weight(problem: Problem, members: Iterable[int] | None = None) -> Fraction:
    indices = range(problem.points.n) if members is None else members
    return sum(map(problem.weight, indices), Fraction(0))


def _per_point(step: Round, loss: Exact | None) -> Exact | None:
    return None if loss is None else loss / total_weight(step.problem)


def _table(distance: str | None) -> Entry:
    return Entry("table", lambda step: step.centres and step.distances(distance))


def _at(subject: Subject, *centres: Point) -> Round:
    """The points, each with the nearest of these centres."""
    problem = subject.problem
    if problem.points.d > 1 and all(len(centre) == 1 for centre in centres):
        centres = (tuple(x for (x,) in centres),)  # at(1, 2) in the plane is one centre.
    rules = replace(problem.rules, max_rounds=0)
    given = read_centres(centres, problem.points)
    return solve(replace(problem, k=len(given), centres=given, labels=None, rules=rules)).rounds[0]


def _ended(subject: Subject) -> Run:
    if subject.run.outcome == "cycle":
        raise InvalidInput("the run is a cycle, so it has no end; name one of its rounds")
    return subject.run


ROUND = {
    "centres": Entry("centres", lambda step: step.centres),
    "labels": Entry("labels", lambda step: tuple(step.labels)),
    "groups": Entry("partition", lambda step: step.groups),
    "sizes": Entry("numbers", lambda step: tuple(Fraction(len(g)) for g in step.groups)),
    "loss": Entry("number", lambda step: step.loss),
    "terms": Entry("numbers", lambda step: loss_terms(step, step.labels)),
    "cluster_losses": Entry("numbers", lambda step: _cluster_losses(step, step.labels)),
    "loss_per_point": Entry("number", lambda step: _per_point(step, step.loss)),
    "held_labels": Entry("labels", held_labels),
    "held_groups": Entry("partition", lambda step: groups_of(held_labels(step), step.problem.k)),
    "held_loss": Entry("number", lambda step: step.held_loss),
    "held_terms": Entry("numbers", lambda step: loss_terms(step, held_labels(step))),
    "held_cluster_losses": Entry("numbers", lambda step: _cluster_losses(step, held_labels(step))),
    "held_loss_per_point": Entry("number", lambda step: _per_point(step, step.held_loss)),
    "W": Entry("number", lambda step: step.W),
    "distances": _table(None),
    "squared_distances": _table("sqeuclidean"),
    "euclidean_distances": _table("euclidean"),
    "manhattan_distances": _table("manhattan"),
    "moved": Entry("members", lambda step: step.moved if step.number else None),
    "ties": Entry("members", lambda step: step.centres and tuple(tie.point for tie in step.ties)),
}

PROBLEM = {
    "n": Entry("count", lambda subject: subject.problem.points.n),
    "d": Entry("count", lambda subject: subject.problem.points.d),
    "k": Entry("count", lambda subject: subject.problem.k),
    "points": Entry("points", lambda subject: tuple(subject.problem.points)),
    "rounds": Entry("rounds", lambda subject: subject.run.rounds),
    "round_count": Entry("count", lambda subject: _ended(subject).round_count),
    "iterations": Entry("count", lambda subject: _ended(subject).iterations),
    "at": Entry("round", _at, "0, 6"),
}

SCOPES = {"problem": PROBLEM, "round": ROUND}

INHERITED: dict[str, list[tuple[str, Callable[[Any], Any]]]] = {
    "problem": [("round", lambda subject: _ended(subject).rounds[-1])],
}
"""A scope also answers to the names of these scopes, on the subject that the function gives."""

ALIASES = {"j": "held_loss", "f": "loss", "w": "W", "distortion": "loss_per_point"}

ITEMS = {
    "rounds": "round",
    "centres": "point",
    "points": "point",
    "point": "number",
    "numbers": "number",
    "interval": "number",
    "set": "number",
    "table": "numbers",
    "labels": "label",
    "partition": "members",
    "members": "member",
    "order": "member",
}
"""The kind that an index gives, for each kind that takes one."""
