"""What a claim is, and how its evidence is rechecked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

GRADES = {
    "written": "An argument in words, for all sizes. No program has checked its logic.",
    "symbolic": "Identities that sympy reduces to zero. The steps left outside sympy are named.",
    "z3": "Proved by z3 for all real inputs, up to the stated size.",
    "exhaustive": "Every case of the stated finite set, and nothing beyond it.",
    "computed": "One exact computation. Each value in code type is recomputed and compared.",
    "witness": "A counterexample, recomputed in the same way.",
    "sampled": "Seeded random cases. This proves nothing.",
}


class Unconfirmed(Exception):
    """The evidence does not show what it says."""


class Undecided(Unconfirmed):
    """The solver gave up, which is never a proof."""


@dataclass(frozen=True, slots=True)
class Evidence:
    grade: str
    account: str
    """What is checked, and how far that reaches."""
    check: Callable[[], None]
    """Raises `Unconfirmed`, unless the account is right."""


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    statement: str
    given: str
    """The hypotheses."""
    verdict: Literal["true", "conditional", "false", "not-checkable"] = "true"
    instead: str = ""
    """The corrected statement; for a claim that cannot be checked, the reason."""
    proof: str = ""
    evidence: Sequence[Evidence] = ()

    @property
    def grades(self) -> list[str]:
        used = {part.grade for part in self.evidence} | ({"written"} if self.proof else set())
        return [grade for grade in GRADES if grade in used]


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    opening: str
    claims: Sequence[Claim]


@dataclass(frozen=True, slots=True)
class Result:
    claim: Claim
    status: Literal["holds", "fails", "undecided"]
    """Whether the evidence confirms the verdict. A confirmed refutation holds."""
    complaint: str = ""


def recheck(claim: Claim) -> Result:
    if claim.verdict != "not-checkable" and not claim.evidence:
        return Result(claim, "fails", "it has no evidence that runs")
    if claim.verdict != "true" and not claim.instead:
        return Result(claim, "fails", "it lacks a corrected statement, or a reason")
    if claim.verdict == "false" and "witness" not in claim.grades:
        return Result(claim, "fails", "it is called false without a witness")
    result = Result(claim, "holds")
    for part in claim.evidence:
        try:
            part.check()
        except Undecided as doubt:
            result = Result(claim, "undecided", f"{part.grade}: {doubt}")
        except Exception as error:  # A crash confirms nothing, and the other claims still count.
            return Result(claim, "fails", f"{part.grade}: {type(error).__name__}: {error}")
    return result
