"""Hands each round to the checker, at the level that the work limit allows."""

from collections.abc import Callable
from fractions import Fraction

from exactlloyd import checker
from exactlloyd.core.errors import CheckFailed
from exactlloyd.core.problem import Problem
from exactlloyd.core.roots import Exact
from exactlloyd.engine.certificates import declared
from exactlloyd.engine.clusters import Clusters
from exactlloyd.engine.records import Finding, Round, Run
from exactlloyd.theorems import DECREASING, INVARIANTS, guarantees

CHECKS = ("auto", "full", "sums")
WORK_LIMIT = 4_000
"""Every point is rechecked in every round while n·k·d (n²·d for medoids) is at most this."""


def level(problem: Problem, wanted: str) -> str:
    rules, points = problem.rules, problem.points
    rivals = max(problem.k, points.n) if rules.update == "medoid" else problem.k
    if wanted == "full" or (wanted == "auto" and points.n * rivals * points.d <= WORK_LIMIT):
        return "full"
    by_sums = (rules.update, rules.loss, rules.round_centres) == ("mean", "sqeuclidean", None)
    return "sums" if by_sums else "losses"


class Monitor:
    """Raises `CheckFailed` when a run breaks its rules, or an invariant that a theorem promises."""

    def __init__(self, clusters: Clusters, wanted: str) -> None:
        self.clusters, self.problem = clusters, clusters.problem
        problem, rules = self.problem, self.problem.rules
        self.level = level(problem, wanted)
        self.guaranteed: frozenset[str] = frozenset()
        if self.level == "full":
            weights = clusters.weights_at(range(problem.points.n))
            scales = problem.points.scale, clusters.weight_scale
            self.ledger: checker.Ledger = checker.FullCheck(
                problem.points.rows, weights, scales, problem.k, declared(rules)
            )
        elif self.level == "sums":
            unit = clusters.unit("sqeuclidean")
            self.ledger = checker.SumsCheck(rules.tie_name, clusters.squares, unit)
        else:
            self.ledger = checker.Ledger(rules.tie_name)

    def watch(self, step: Round, weighty: bool) -> None:
        ledger, sizes = self.ledger, self.clusters.sizes
        losses = step.held_loss, step.loss, step.W
        if step.number == 0:
            weights = self.problem.weights
            weightless = weights is not None and weights.extremes()[0] == 0
            self.guaranteed = guarantees(self.problem.rules, self._anchored(step), weightless)
        known = len(ledger.findings)
        try:
            if isinstance(ledger, checker.FullCheck):
                assigned = step.number > 0 or self.problem.labels is None
                ledger.check(
                    step.grid_centres, step.labels, tuple(map(_restated, losses)), assigned
                )
            elif isinstance(ledger, checker.SumsCheck):
                means = step.grid_centres if step.number and not step.relabelled else None
                ledger.check(means, sizes[:], self.clusters.sums, losses, weighty)
            else:
                ledger.record(*losses, sizes[:], weighty)
        except checker.Violation as violation:
            raise _bug(step.number, str(violation)) from None
        self._demand_guarantees(known)

    def close(
        self,
        rounds: list[Round],
        outcome: str,
        cycle_start: int | None = None,
        survives: Callable[[], bool] | None = None,
    ) -> Run:
        """`survives` is given when the stop rule ended the run. It tries one more round."""
        ledger, rules, last = self.ledger, self.problem.rules, rounds[-1]
        if isinstance(ledger, checker.FullCheck):
            if ledger.outcome != outcome:
                raise _bug(last.number, f"the run ended as {outcome!r} against its stop rule")
        elif outcome == "cycle":
            ledger.findings.append((last.number, "termination"))
        elif survives and not survives():
            ledger.findings.append((last.number, "fixed-point"))
        self._demand_guarantees(0)
        skipped = {"progress": rules.tie_name not in DECREASING, "fixed-point": survives is None}
        checked = tuple([name for name in INVARIANTS if not skipped.get(name)])
        findings = tuple([Finding(*finding) for finding in ledger.findings])
        return Run(
            self.problem, tuple(rounds), outcome, self.level, checked, self.guaranteed, findings,
            cycle_start,
        )  # fmt: skip

    def _demand_guarantees(self, known: int) -> None:
        for number, name in self.ledger.findings[known:]:
            if name in self.guaranteed:
                raise _bug(number, f"it is false that {INVARIANTS[name]}")

    def _anchored(self, start: Round) -> bool:
        clusters = self.clusters
        if self.problem.rules.update != "medoid" or not all(clusters.sizes):
            return False
        return all(
            q == 1 and place in clusters.points.rows_at(clusters.members(j))
            for j, (place, q) in enumerate(start.grid_centres or ())
        )


def _restated(loss: Exact | None) -> object:
    """Sums of roots reach the checker as text, so that it compares them by its own means."""
    return loss if loss is None or type(loss) is Fraction else checker.read_loss(str(loss))


def _bug(number: int, complaint: str) -> CheckFailed:
    return CheckFailed(
        f"the checker rejects round {number}: {complaint}. This is a bug in exactlloyd; "
        "please report it with the input"
    )
