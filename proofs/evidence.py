"""The kinds of evidence that run.

A symbolic or z3 check is a function of `slip`. With 0 it states the claim. With 1 it states the
control, a slightly false version that the same machinery must reject.
"""

import re
from collections.abc import Callable, Iterable
from random import Random
from typing import Any, TypeVar

import sympy
import z3

from proofs.claims import Evidence, Unconfirmed, Undecided

Case = TypeVar("Case")
Slipping = Callable[[int], Iterable[Any]]

SOLVER_STEPS = 500_000
"""z3's resource count for one query. Unlike a clock, it does not depend on the machine's load."""
ATTEMPTS = 12
"""Each has more steps, and another order of the variables, on which the work depends wildly."""


def symbolic(account: str, residuals: Slipping, *, outside: str, control: str) -> Evidence:
    """Every residual is identically zero."""

    def check() -> None:
        for residual in _some(residuals(0)):
            if sympy.cancel(residual) != 0:
                raise Unconfirmed(f"sympy does not reduce {residual} to zero")
        if not any(map(_is_somewhere_nonzero, residuals(1))):
            raise Unconfirmed("the control was not rejected")

    text = f"{account} Outside sympy: {outside}. Rejected control: {control}."
    return Evidence("symbolic", text, check)


def _is_somewhere_nonzero(residual: Any) -> bool:
    """Failing to simplify would reject nothing, so exhibit a value."""
    expression = sympy.sympify(residual, strict=True)
    symbols = sorted(expression.free_symbols, key=str)
    value = expression.subs({s: sympy.prime(i + 2) for i, s in enumerate(symbols)})
    return bool(value.is_finite and value.is_zero is False)


def solved(account: str, theorems: Slipping, *, control: str, linear: bool = False) -> Evidence:
    """Every formula holds for all values of its variables."""

    def check() -> None:
        for theorem in _some(theorems(0)):
            if (model := _counterexample(theorem, linear)) is not None:
                raise Unconfirmed(f"z3 finds the counterexample {model}")
        if all(_counterexample(theorem, linear) is None for theorem in theorems(1)):
            raise Unconfirmed("the control was not rejected")

    return Evidence("z3", f"{account} Rejected control: {control}.", check)


def _counterexample(theorem: Any, linear: bool) -> Any:
    for attempt in range(ATTEMPTS):
        context = z3.Context()  # A fresh one, so that earlier queries cannot steer the search.
        # z3's default for nonlinear problems changes method by the clock, so name one method.
        nlsat = z3.With(z3.Tactic("qfnra-nlsat", context), seed=attempt, shuffle_vars=attempt > 0)
        solver = z3.SimpleSolver(context) if linear else nlsat.solver()
        solver.set(rlimit=SOLVER_STEPS * (attempt + 1))
        solver.add(z3.Not(theorem).translate(context))
        answer = solver.check()
        if answer != z3.unknown:
            return solver.model() if answer == z3.sat else None
    raise Undecided(f"z3 answers unknown ({solver.reason_unknown()})")


def exhaustive(
    account: str, cases: Callable[[], Iterable[Case]], holds: Callable[[Case], object]
) -> Evidence:
    return Evidence("exhaustive", account, lambda: _try_all(cases(), holds))


def sampled(
    account: str, count: int, draw: Callable[[Random], Case], holds: Callable[[Case], object]
) -> Evidence:
    def check() -> None:
        source = Random(0)
        _try_all((draw(source) for _ in range(count)), holds)

    return Evidence("sampled", f"{count:,} cases. {account}", check)


def _try_all(cases: Iterable[Case], holds: Callable[[Case], object]) -> None:
    for case in _some(cases):
        if not holds(case):
            raise Unconfirmed(f"it fails on {case}")


def _some(cases: Iterable[Case]) -> list[Case]:
    if not (listed := list(cases)):
        raise Unconfirmed("there was nothing to check")
    return listed


def computed(account: str, values: Callable[[], Iterable[object]]) -> Evidence:
    """The account's `quoted` values are the computed ones, in order, so prose cannot drift."""

    def check() -> None:
        stated = _some(re.findall("`(.*?)`", " ".join(account.split())))
        if (found := list(map(shown, values()))) != stated:
            raise Unconfirmed(f"the values are {found}, not {stated}")

    return Evidence("computed", account, check)


def witness(account: str, values: Callable[[], Iterable[object]]) -> Evidence:
    return Evidence("witness", account, computed(account, values).check)


def shown(value: object) -> str:
    """Tuples are points or lists of centres, and a point on the line is a number."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    if isinstance(value, tuple):
        return shown(value[0]) if len(value) == 1 else f"({shown(list(value))})"
    return str(value)
