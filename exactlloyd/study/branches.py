"""Every way that a run can go when a tied point may take any nearest centre.

A branch is a script of tie choices, played through the one loop. When its script ends, tied points
keep their labels, and each later tie is a fork for further scripts.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from exactlloyd.core.budget import Budget, Progress
from exactlloyd.core.errors import whole_number
from exactlloyd.core.problem import Problem
from exactlloyd.core.rules import TIES, TieRule
from exactlloyd.engine.api import pose
from exactlloyd.engine.loop import solve
from exactlloyd.engine.records import Run, Tie
from exactlloyd.study.duplicates import pooled, twins

Script = tuple[int, ...]
"""The label chosen at each tie, in the order that the loop meets them."""


class Choice(NamedTuple):
    round: int
    point: int
    nearest: tuple[int, ...]
    label: int


@dataclass(frozen=True, slots=True)
class Branch:
    """One whole run, and the named tie rules that yield it, if any do."""

    run: Run
    rules: tuple[str, ...]

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(
            Choice(step.number, point, nearest, step.labels[point])
            for step in self.run.rounds
            for point, nearest in step.ties
        )


@dataclass(frozen=True, slots=True)
class Branches:
    """The named rules' branches come first. Unless `complete`, there may be more."""

    branches: tuple[Branch, ...]
    complete: bool

    def __iter__(self) -> Iterator[Branch]:
        return iter(self.branches)

    def __len__(self) -> int:
        return len(self.branches)

    def __getitem__(self, index: int) -> Branch:
        return self.branches[index]


def tie_branches(
    points: Any,
    centres: Any = None,
    *,
    merge_duplicates: bool = True,
    limit: int = 10_000,
    budget: float | None = 60,
    progress: Progress | None = None,
    **keywords: Any,
) -> Branches:
    """Every legal run from one start. `keywords` are those of `run`.

    Runs that differ only in which of two equal points goes where count once. Where labels can
    change without lowering W, every such change is in some branch, but not every order of them.

    >>> [branch.rules for branch in tie_branches([0, 2, 3, 9, 10], [0, 3])]
    [('keep', 'highest'), ('lowest', 'switch')]
    """
    problem, limit = pose(points, centres, **keywords), whole_number("limit", limit, len(TIES))
    return branches_of(problem, Budget(budget, progress), limit, merge_duplicates)


def branches_of(problem: Problem, budget: Budget, limit: int, merge: bool = True) -> Branches:
    """The branches of a posed problem, whatever its own tie rule."""
    kept = _under(problem, "keep")
    if not any(step.ties for step in kept.rounds):
        return Branches((Branch(kept, tuple(TIES)),), complete=True)
    twin = twins(problem) if merge else range(problem.points.n)
    found: dict[Hashable, Branch] = {}
    for name in TIES:
        run = kept if name == "keep" else _under(problem, name)
        known = found.get(path := _path(run, twin), Branch(run, ()))
        found[path] = replace(known, rules=(*known.rules, name))

    forked: set[Hashable] = set()
    pending = [_forks(kept, 0, twin, forked)]
    while pending:
        fork = next(pending[-1], None)
        if fork is None:
            pending.pop()
            continue
        if budget.spent:
            break
        script, scripted_rounds = fork
        run = _under(problem, scripted(script, TIES["keep"]))
        if (path := _path(run, twin)) not in found:
            if len(found) == limit:
                break
            found[path] = Branch(run, ())
            budget.report(f"{len(found):,} branches")
        pending.append(_forks(run, scripted_rounds, twin, forked))
    return Branches(tuple(found.values()), not pending)


def _under(problem: Problem, tie: str | TieRule) -> Run:
    return solve(replace(problem, rules=replace(problem.rules, tie=tie)))


def scripted(script: Script, then: TieRule) -> TieRule:
    """A tie rule for one run, which follows the script as far as that goes."""
    labels = iter(script)

    def tie(nearest: tuple[int, ...], old: int | None) -> int:
        label = next(labels, -1)
        return label if label in nearest else then(nearest, old)

    return tie


def _path(run: Run, twin: Sequence[int]) -> Hashable:
    return run.outcome, tuple([pooled(step.labels, twin) for step in run.rounds])


def _forks(
    run: Run, first: int, twin: Sequence[int], forked: set[Hashable]
) -> Iterator[tuple[Script, int]]:
    """Scripts that leave this run in round `first` or later, each with its length in rounds."""
    rules, rounds = run.rules, run.rounds
    states = [pooled(step.labels, twin) for step in rounds]
    timed = rules.empty == "random" or rules.max_rounds is not None
    script: Script = ()
    fell = 0  # The last round in which W fell to a new low.
    for number, step in enumerate(rounds):
        taken = tuple([step.labels[tie.point] for tie in step.ties])
        last = rounds[number - 1] if number else None
        if taken and number >= first:
            # Since W last fell, one visit to a state is enough: the orders grow factorially.
            state = (
                tuple(states[:fell]),
                last and (states[number - 1], last.grid_centres),
                timed and number,
            )
            if state in forked:
                return
            forked.add(state)
            old = [last.labels[tie.point] if last else -1 for tie in step.ties]
            for choice in _choices(step.ties, old, twin):
                if choice != taken:
                    yield script + choice, number + 1
            if last and not step.moves and (trade := _trade(step.ties, taken, twin)):
                yield script + trade + taken, number + 2
        script += taken
        if step.W < rounds[fell].W:
            fell = number


def _choices(ties: Sequence[Tie], old: Sequence[int], twin: Sequence[int]) -> Iterator[Script]:
    """Each way to share out the tied points, moving as few twins as that allows."""
    groups: dict[int, list[int]] = {}
    for at, tie in enumerate(ties):
        groups.setdefault(twin[tie.point], []).append(at)
    places = list(groups.values())
    choice = list(old)

    def shares(group: list[int]) -> Iterator[tuple[int, ...]]:
        return combinations_with_replacement(ties[group[0]].nearest, len(group))

    # itertools.product would list each group's shares in full before giving the first.
    stack = [shares(places[0])]
    while stack:
        share = next(stack[-1], None)
        if share is None:
            stack.pop()
            continue
        room, movers = Counter(share), []
        for at in places[len(stack) - 1]:
            if room[old[at]]:
                room[old[at]] -= 1
                choice[at] = old[at]
            else:
                movers.append(at)
        for at, label in zip(movers, room.elements(), strict=True):
            choice[at] = label
        if len(stack) == len(places):
            yield tuple(choice)
        else:
            stack.append(shares(places[len(stack)]))


def _trade(ties: Sequence[Tie], labels: Script, twin: Sequence[int]) -> Script:
    """Two twins in different clusters change places, which they can repeat for ever."""
    firsts: dict[int, int] = {}
    for b, tie in enumerate(ties):
        a = firsts.setdefault(twin[tie.point], b)
        if labels[a] != labels[b]:
            return (*labels[:a], labels[b], *labels[a + 1 : b], labels[a], *labels[b + 1 :])
    return ()
