"""Finding the common mistake that reproduces a wrong answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import tee
from typing import NamedTuple

from exactlloyd.marking.branches import State, States
from exactlloyd.marking.following import typed_groups
from exactlloyd.marking.mistakes import Outcome, mistaken_values
from exactlloyd.marking.spots import Spot
from exactlloyd.marking.typed import Typed, sketch

MAX_SPOTS = 4
"""How many of the states that a student may be in are searched."""

Candidate = tuple[str, Outcome, tuple[int, int] | None]


class Diagnosis(NamedTuple):
    code: str | None = None
    points: tuple[int, ...] = ()
    states: States = ()
    """The tie branches that give this answer."""


class Diagnoser:
    """Each spot's mistaken values are worked out once, and only as far as they are needed."""

    def __init__(self) -> None:
        self._candidates: dict[Spot, Iterator[Candidate]] = {}

    def diagnose(self, typed: Typed, spots: Sequence[Spot]) -> Diagnosis:
        """`spots` are the quantity in each state that the student may be in, likeliest first."""
        seen = [found for spot in spots if (found := _in_groups(typed, spot))]
        plainest = min(seen, key=lambda found: len(found.points), default=Diagnosis())
        for spot in spots[:MAX_SPOTS]:
            fitting = self._fitting(typed, spot)
            for code, outcome in fitting:
                if outcome.state is not None:
                    others = (o.state for _, o in fitting if o.state is not None)
                    return Diagnosis(code, states=(outcome.state, *others))
                # Naming one misplaced point helps more than a rule that happens to move it.
                return plainest if len(plainest.points) == 1 else Diagnosis(code, outcome.points)
        return plainest

    def _fitting(self, typed: Typed, spot: Spot) -> Iterator[tuple[str, Outcome]]:
        if spot not in self._candidates:
            found = (
                (code, outcome, sketch(outcome.value)) for code, outcome in mistaken_values(spot)
            )
            (self._candidates[spot],) = tee(found, 1)
        for code, outcome, outline in copy(self._candidates[spot]):
            same_kind = outcome.value.kind == typed.kind
            if same_kind and typed.may_be(outline) and typed.judge(outcome.value).accepted:
                yield code, outcome


def _in_groups(typed: Typed, spot: Spot) -> Diagnosis | None:
    """What typed labels or groups show by themselves: points repeated, missing or misplaced."""
    state = spot.state
    if state is None or spot.target.name not in ("labels", "groups"):
        return None
    groups = typed_groups(state, spot.target, typed)
    if groups is None:
        return None
    times = Counter(i for group in groups for i in group)
    if twice := tuple(sorted(i for i, count in times.items() if count > 1)):
        return Diagnosis("point-twice", twice)
    if dropped := tuple(i for i in range(spot.problem.points.n) if i not in times):
        return Diagnosis("point-dropped", dropped)
    far = _far_from_home(state, groups)
    return Diagnosis("not-nearest", far) if far else None


def _far_from_home(state: State, groups: Sequence[Sequence[int]]) -> tuple[int, ...]:
    if state.step.centres is None:
        return ()
    table = state.step.distances()
    return tuple(sorted(i for j, g in enumerate(groups) for i in g if table[i][j] != min(table[i])))
