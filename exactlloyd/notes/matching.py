"""Untagged results: the quantity that each one equals, or the nearest if it equals none."""

from collections.abc import Collection
from typing import NamedTuple

from exactlloyd.answers.formulas import value_of
from exactlloyd.answers.syntax import Chain, Group, Node, Number
from exactlloyd.core.roots import Exact, exact_sum
from exactlloyd.notes.candidates import Candidate
from exactlloyd.notes.claims import Claim, claims_of, itemised
from exactlloyd.notes.cues import FAMILIES, ORDINAL, cue_of
from exactlloyd.notes.scanning import Formula
from exactlloyd.notes.side_files import Example
from exactlloyd.notes.targets import Listing, Target, agrees


class Match(NamedTuple):
    claim: Claim
    equal: list[Candidate]
    """The likeliest first."""
    rival: Candidate | None = None
    """A quantity of another sort that is just as likely."""
    nearest: tuple[Candidate, Target] | None = None
    is_result: bool = True


class Matcher:
    """Goes through one document in order, as a worked example goes through its rounds."""

    def __init__(self, prose: str, names: Collection[str]) -> None:
        self.prose, self.names = prose, names
        self._reached: dict[str, int] = {}

    def matches(
        self, formula: Formula, chains: list[Chain], text: str, examples: list[Example]
    ) -> list[Match]:
        """One for each of the formula's claims, or for each item of a list of results."""
        if any("".join(formula.text.split()) in example.ignored for example in examples):
            return []
        pool = [candidate for example in examples for candidate in example.candidates]
        claims = claims_of(chains, text, self.names)
        found = [self._match(claim, formula, text, pool, len(claims) == 1) for claim in claims]
        if len(claims) == 1 and found[0].is_result and not found[0].equal:
            # Several points, or a run's losses, may be listed in one formula.
            items = [self._match(item, formula, text, pool, False) for item in itemised(claims)]
            losses = FAMILIES["loss"][:2]
            if items[1:] and all(
                m.equal and (isinstance(m.claim.last, Group) or m.equal[0].name in losses)
                for m in items
            ):
                return items
        return found

    def _match(
        self, claim: Claim, formula: Formula, text: str, pool: list[Candidate], is_alone: bool
    ) -> Match:
        cue = None
        if claim.label or is_alone:
            cue = cue_of(claim.label, self.prose, formula.opens, formula.closes)
        is_name = value_of(claim.last) is None and not isinstance(claim.last, Group)
        if cue == ORDINAL or claim.is_bound or is_name:
            return Match(claim, [], is_result=False)
        family = FAMILIES.get(cue or "", [])
        last = claim._replace(links=claim.links[-1:])  # The chain itself is checked as arithmetic.
        options = [
            (candidate, target)
            for candidate in pool
            if not family or candidate.name in family or _is_outside_cues(candidate)
            for _, target in candidate.wanted.targets(last)
        ]
        equal = [
            c for c, target in options if agrees(claim.last, target, text, claim.links[-1].loosely)
        ]
        if not equal:
            return Match(claim, [], nearest=_nearest(claim.last, options))
        equal.sort(key=lambda candidate: self._rank(candidate, claim.last, family))
        best = equal[0]
        rival = next((c for c in equal if _is_rival(c, best, family)), None)
        if best.round is not None:
            self._reached[best.example] = best.round
        return Match(claim, equal, rival)

    def _rank(self, candidate: Candidate, node: Node, family: list[str]) -> tuple[int, ...]:
        is_list = candidate.wanted.quantity.kind in ("members", "partition", "set", "numbers")
        is_past = (candidate.round or 0) < self._reached.get(candidate.example, 0)
        return (
            is_list and not isinstance(node, Group),
            family.index(candidate.name) if candidate.name in family else len(family),
            candidate.is_detail,
            not candidate.is_asked,
            is_past and (candidate.round is not None or isinstance(node, Group)),
        )


def _is_rival(other: Candidate, best: Candidate, family: list[str]) -> bool:
    """Whether new data could part the two, and no word beside the value chooses between them."""
    names = {other.name, best.name}
    if len(names) == 1 or names <= {"loss", "held_loss"} or other.is_detail > best.is_detail:
        return False
    return not family or family == FAMILIES["loss"]


def _is_outside_cues(candidate: Candidate) -> bool:
    return candidate.is_asked and not any(candidate.name in names for names in FAMILIES.values())


def _nearest(
    node: Node, options: list[tuple[Candidate, Target]]
) -> tuple[Candidate, Target] | None:
    """Of the candidates that have the stated shape; headline quantities go before table entries."""
    gaps = [(option, _gap(node, option[1])) for option in options]
    alike = [
        (option[0].is_detail, gap, i) for i, (option, gap) in enumerate(gaps) if gap is not None
    ]
    return options[min(alike)[2]] if alike else None


def _gap(node: Node, target: Target) -> Exact | None:
    if not isinstance(target, Listing):
        return (
            abs(node.value - target)
            if isinstance(node, Number) and not isinstance(target, str)
            else None
        )
    if not isinstance(node, Group) or len(node.items) != len(target.items):
        return None
    gaps = list(map(_gap, node.items, target.items))
    return None if None in gaps else exact_sum(gap for gap in gaps if gap is not None)
