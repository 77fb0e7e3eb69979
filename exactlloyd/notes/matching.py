"""Untagged results: the quantity that each one equals, or the nearest if it equals none."""

import re
from collections.abc import Collection
from typing import NamedTuple

from exactlloyd.answers.formulas import value_of
from exactlloyd.answers.syntax import Chain, Group, Node, Number
from exactlloyd.core.roots import Exact, exact_sum
from exactlloyd.notes.candidates import Candidate
from exactlloyd.notes.claims import Claim, claims_of, itemised
from exactlloyd.notes.cues import (
    DETAILS,
    FAMILIES,
    ORDINAL,
    cue_of,
    is_distance,
    numbered_among,
    paragraph_before,
    topics_near,
)
from exactlloyd.notes.relations import size
from exactlloyd.notes.scanning import Formula
from exactlloyd.notes.side_files import Example
from exactlloyd.notes.statements import source_of
from exactlloyd.notes.targets import Listing, Target, agrees

Option = tuple[Candidate, Target]

_RUN_LOSSES = {"loss", "held_loss"}
_CUED = {name for names in FAMILIES.values() for name in names}


class Match(NamedTuple):
    claim: Claim
    best: Candidate | None = None
    rival: Candidate | None = None
    """Another quantity of the same value, which the author may have meant."""
    nearest: Option | None = None
    is_result: bool = True


class Matcher:
    """Goes through one document in order, as a worked example goes through its rounds."""

    def __init__(self, prose: str, names: Collection[str]) -> None:
        self.prose, self.names = prose, names
        self._reached: dict[str, tuple[int, int]] = {}
        """For each example, the round of the last result matched, and that result's offset."""

    def matches(
        self, formula: Formula, chains: list[Chain], text: str, examples: list[Example]
    ) -> list[Match]:
        """One for each of the formula's claims, or for each item of a list of results."""
        claims = claims_of(chains, text, self.names)
        if not claims or any("".join(formula.text.split()) in e.ignored for e in examples):
            return []
        unspoken = DETAILS - topics_near(self.prose, formula.opens, formula.closes)
        pool = [
            candidate
            for example in examples
            for candidate in example.candidates
            if candidate.is_asked or candidate.name not in unspoken
        ]
        found = [self._match(claim, formula, text, pool, len(claims) == 1) for claim in claims]
        if len(claims) == 1 and found[0].is_result and not found[0].best:
            # Several points, or a run's losses, may be listed in one formula.
            items = [self._match(item, formula, text, pool, False) for item in itemised(claims)]
            if items[1:] and all(
                m.best and (isinstance(m.claim.last, Group) or m.best.name in _RUN_LOSSES)
                for m in items
            ):
                return items
        return found

    def _match(
        self, claim: Claim, formula: Formula, text: str, pool: list[Candidate], is_alone: bool
    ) -> Match:
        cue, (node, loosely) = None, claim.links[-1]
        if claim.label or is_alone:
            cue = cue_of(claim.label, self.prose, formula.opens, formula.closes)
        if not cue and is_distance(source_of(claim.links[0].node, text)):
            cue = "distance"
        is_name = value_of(node) is None and not isinstance(node, Group)
        if cue == ORDINAL or claim.is_bound or is_name:
            return Match(claim, is_result=False)
        if cue:
            pool = [candidate for candidate in pool if _is_allowed(candidate, cue)]
        if cue == "moved":
            pool = [c for c in pool if self._is_under_way(c, formula.opens)] or pool
        last = claim._replace(links=claim.links[-1:])  # The chain itself is checked as arithmetic.
        options = [(c, target) for c in pool for _, target in c.wanted.targets(last)]
        equal = [c for c, target in options if agrees(node, target, text, loosely)]
        if not equal and is_alone and not claim.label and self._is_a_place(node, formula, pool):
            return Match(claim, is_result=False)
        if not equal:
            return Match(claim, nearest=_nearest(node, options))
        best = min(equal, key=lambda candidate: self._rank(candidate, node, cue))
        if best.round is not None:
            self._reached[best.example] = best.round, formula.opens
        rivals = (other for other in equal if _is_rival(other, best, cue))
        return Match(claim, best, next(rivals, None))

    def _is_a_place(self, node: Node, formula: Formula, pool: list[Candidate]) -> bool:
        if not (pool and isinstance(node, Number) and node.form == "integer"):
            return False
        problem = pool[0].wanted.problem
        counts = {"k": problem.k, "n": problem.points.n, None: 0}
        count = counts[numbered_among(self.prose, formula.opens)]
        return count > 1 and 1 <= node.value <= count

    def _is_under_way(self, candidate: Candidate, at: int) -> bool:
        """Whether the last result was of this candidate's round, and in this paragraph."""
        number, offset = self._reached.get(candidate.example, (-1, 0))
        is_recent = at - offset <= len(paragraph_before(self.prose, at))
        return is_recent and number == candidate.round and candidate.wanted.quantity.value != ()

    def _rank(self, candidate: Candidate, node: Node, cue: str | None) -> tuple[int, ...]:
        family = FAMILIES.get(cue or "", ())
        is_list = candidate.wanted.quantity.kind in ("members", "partition", "set", "numbers")
        is_past = (candidate.round or 0) < self._reached.get(candidate.example, (0, 0))[0]
        return (
            is_list and not isinstance(node, Group),
            family.index(candidate.name) if candidate.name in family else len(family),
            candidate.is_minor,
            not candidate.is_asked,
            is_past and (candidate.round is not None or isinstance(node, Group)),
        )


def _is_allowed(candidate: Candidate, cue: str) -> bool:
    if candidate.name == "centres" and cue in ("mean", "median", "medoid"):
        return candidate.wanted.problem.k > 1  # A lone centre is a trial, as in at(2).
    return candidate.name in FAMILIES[cue] or (candidate.is_asked and candidate.name not in _CUED)


def _is_rival(other: Candidate, best: Candidate, cue: str | None) -> bool:
    if re.search(r"\]\[\d+\]\Z", best.path):  # A lone coordinate or distance is often chance.
        return other.path != best.path
    if cue not in (None, "loss"):
        return False
    names = {other.name, best.name}
    return len(names) > 1 and names != _RUN_LOSSES and other.is_minor <= best.is_minor


def _nearest(node: Node, options: list[Option]) -> Option | None:
    """Of the candidates that have the stated shape; the main ones go before the minor."""
    gaps = ((c.is_minor, _gap(node, target), i) for i, (c, target) in enumerate(options))
    alike = [gap for gap in gaps if gap[1] is not None]
    return options[min(alike)[2]] if alike else None


def _gap(node: Node, target: Target) -> Exact | None:
    if isinstance(node, Number) and not isinstance(target, Listing | str):
        return size(node.value - target)
    if isinstance(node, Group) and isinstance(target, Listing):
        gaps = [gap for gap in map(_gap, node.items, target.items) if gap is not None]
        if len(gaps) == len(node.items) == len(target.items):
            return exact_sum(gaps)
    return None
