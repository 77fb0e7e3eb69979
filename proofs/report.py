"""The ledger as text and JSON, and the chapter as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from inspect import cleandoc
from textwrap import fill
from typing import Any

from proofs.claims import GRADES, Claim, Result, Section

_WIDTH = 100
_INSTEAD = {"not-checkable": "Why not", "conditional": "Precisely", "false": "Corrected"}

_PREFACE = """
    # What is true of Lloyd's algorithm

    These are the claims that lecture notes and tutorials make about k-means, and the theorems that
    exactlloyd itself rests on. Each has its hypotheses, a verdict and graded evidence. The verdicts
    and the written arguments are a language model's work; the other evidence runs.

    In a checkout with the `test` extra, `python -m proofs` rechecks everything and prints the
    ledger. It takes `--format json`, and claim ids to check only those. Its exit status is 0 if
    every verdict below is borne out, whether true or false; 1 if one is not; and 3 if
    z3 answers "unknown". `python -m proofs --format markdown > proofs/README.md` writes this page.

    **Notation.** There are n points x in d dimensions, k centres C, and labels z, numbered from 1.
    A cluster has m points and the mean μ. The held loss J(z, C) adds up each point's squared
    distance to the centre that its label names. The nearest loss F(C) uses the nearest centre
    instead. W(z) is J with each cluster about its own best centre. Arithmetic is exact, ties keep
    the old label and an empty cluster keeps its centre, unless a claim says otherwise.
    [The manual](../docs/running.md) defines the other rules.

    Every symbolic or z3 check has a control, a slightly false version that it must reject.
"""


def _line(text: str) -> str:
    return " ".join(text.split())


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    # A line that began with a sign or a numeral would be read as Markdown.
    glued = re.sub(r" (?=[-+>=#]|\d+[.)] )", "\0", _line(text))
    lines = fill(
        glued, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
    return lines.replace("\0", " ")


def _paragraphs(text: str) -> list[str]:
    return [_wrapped(part) for part in cleandoc(text).split("\n\n") if part]


def _tally(claims: Sequence[Claim]) -> str:
    counts = Counter(claim.verdict for claim in claims).most_common()
    return f"{len(claims)} claims: " + ", ".join(f"{n} {verdict}" for verdict, n in counts)


def markdown(sections: Sequence[Section]) -> str:
    """The chapter. Nothing in it depends on the machine, or on the solvers' versions."""
    claims = [claim for section in sections for claim in section.claims]
    false = ", ".join(f"[{c.id}](#{c.id})" for c in claims if c.verdict == "false")
    contents = [
        f"{number}. [{section.title}](#{section.title.lower().replace(' ', '-')})"
        for number, section in enumerate(sections, 1)
    ]
    grades = [f"| {grade} | {meaning} |" for grade, meaning in GRADES.items()]
    blocks = [
        cleandoc(_PREFACE),
        "\n".join(["| grade | meaning |", "|---|---|", *grades]),
        _wrapped(f"There are {_tally(claims)}. False as stated: {false or 'none'}."),
        "\n".join(contents),
    ]
    for section in sections:
        blocks += [f"## {section.title}", *_paragraphs(section.opening)]
        blocks += [block for claim in section.claims for block in _claim_blocks(claim)]
    return "\n\n".join(blocks) + "\n"


def _claim_blocks(claim: Claim) -> Iterator[str]:
    yield f"### {claim.id}"
    verdict = claim.verdict.replace("-", " ").capitalize()
    yield _wrapped(f"**{verdict}.** {claim.statement} *Hypotheses:* {claim.given}.")
    if claim.instead:
        yield _wrapped(f"**{_INSTEAD[claim.verdict]}:** {claim.instead}")
    if claim.proof:
        yield from _paragraphs(f"*Written proof.* {cleandoc(claim.proof)} ∎")
    if claim.evidence:
        yield "\n".join(
            _wrapped(f"*{part.grade}:* {part.account}", "- ", "  ") for part in claim.evidence
        )


def text(results: Sequence[Result]) -> str:
    width = max(len(result.claim.id) for result in results)
    lines = []
    for result in results:
        claim = result.claim
        lines.append(f"{claim.id:{width}}  {claim.verdict:13}  {', '.join(claim.grades)}".rstrip())
        lines.append(_wrapped(claim.statement, "    ", "    "))
        if claim.instead:
            lines.append(_wrapped(f"{_INSTEAD[claim.verdict]}: {claim.instead}", "    ", "    "))
        if result.status != "holds":
            lines.append(f"    NOT CONFIRMED ({result.status}): {result.complaint}")
    doubted = [result.claim.id for result in results if result.status != "holds"]
    ending = f"Not confirmed: {', '.join(doubted)}" if doubted else "All evidence is confirmed"
    return "\n".join([*lines, "", f"{_tally([r.claim for r in results])}. {ending}."])


def data(results: Sequence[Result]) -> dict[str, Any]:
    return {"claims": [_claim_data(result) for result in results]}


def _claim_data(result: Result) -> dict[str, Any]:
    claim = result.claim
    parts = [f"written: {claim.proof}"] if claim.proof else []
    parts += [f"{part.grade}: {part.account}" for part in claim.evidence]
    return {
        "id": claim.id,
        "statement": _line(claim.statement),
        "hypotheses": _line(claim.given),
        "verdict": claim.verdict,
        "correction": None if claim.verdict == "not-checkable" else _line(claim.instead) or None,
        "grades": claim.grades,
        "evidence": "\n".join(map(_line, parts)) or _line(f"none: {claim.instead}"),
        "status": result.status,
        "complaint": result.complaint or None,
    }
