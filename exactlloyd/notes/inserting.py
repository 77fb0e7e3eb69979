"""Writing tags and declarations into a document, where its readers will not see them."""

import re
from bisect import bisect_right

from exactlloyd.core.problem import Problem
from exactlloyd.files.problems import problem_toml
from exactlloyd.notes.scanning import BLANK_LINE, Formula
from exactlloyd.notes.sources import Edit, Source

_REST_OF_LINE = re.compile(
    r"(?P<label>[ \t]*\{#[\w:-]+\})?(?P<space>[ \t]*)(?P<end>(?=[\r\n])|\Z)?"
)


def tag_edit(source: Source, formula: Formula, paths: list[str]) -> Edit:
    at, text, tag = formula.closes, source.text, f"= {'; '.join(paths)}"
    rest = _REST_OF_LINE.match(text, at)
    assert rest  # Every part of it is optional.
    ends_line = rest["end"] is not None
    if source.dialect == "latex":
        if text.startswith("%", rest.end()) or ends_line:
            space = " " if ends_line and not rest["space"] else ""
            return Edit(
                rest.end(), rest.end(), f"{space}% {tag}{'' if ends_line else source.line_end}"
            )
        # A comment takes its line end with it, so any space must come first.
        return Edit(rest.end(), rest.end(), f"% {tag}{source.line_end}")
    if ends_line and "\n" in text[formula.opens : at]:  # A closing fence must end its line.
        margin = re.match(r"[ \t>]*", text[text.rfind("\n", 0, at) + 1 : at])
        return Edit(
            rest.end(), rest.end(), f"{source.line_end}{margin[0] if margin else ''}<!-- {tag} -->"
        )
    at = rest.end("label") if rest["label"] else at
    return Edit(at, at, f"<!-- {tag} -->")


def declaration_edit(source: Source, name: str, problem: Problem, offset: int) -> Edit:
    """Before the last paragraph that starts at the margin, at or before this offset."""
    first, last = source.parts[bisect_right(source.parts, offset, key=lambda part: part[0]) - 1]
    breaks = re.compile(rf"{BLANK_LINE}\s*(?<=[\r\n])(?=[^\s>])").finditer(
        source.text, first, offset + 1
    )
    at = max((match.end() for match in breaks), default=first)
    lines = [f"exactlloyd {name}", *problem_toml(problem).replace(">", r"\u003e").splitlines()]
    if source.dialect == "latex":
        lines = [f"% {line}" for line in lines]
    else:
        lines = [f"<!-- {lines[0]}", *lines[1:], "-->"]
    if source.text.startswith("---", at):  # Front matter must stay first.
        return Edit(last, last, source.line_end.join(["", "", *lines, ""]))
    return Edit(at, at, source.line_end.join([*lines, "", ""]))
