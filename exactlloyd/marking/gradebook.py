"""The marks file that Canvas and Moodle import."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from exactlloyd.core.errors import one_of
from exactlloyd.core.rationals import decimal_text
from exactlloyd.files.tables import csv_text

GRADEBOOKS = ("moodle", "canvas")


class Score(NamedTuple):
    id: str
    marks: Fraction | None
    """None while a person has still to decide. The cell is then empty, which means no grade."""
    name: str = ""
    canvas_id: str = ""
    """Canvas's own number for the student, if the responses came from there."""


def gradebook_text(
    scores: Iterable[Score], title: str, out_of: Fraction, gradebook: str = "moodle"
) -> str:
    """The CSV for one assignment, to be saved as UTF-8.

    >>> gradebook_text([Score("007", Fraction(10, 3))], "Quiz", Fraction(5)).splitlines()[1]
    '007,3.33'
    """
    if one_of("gradebook", gradebook, GRADEBOOKS) == "moodle":
        rows = [["ID", title], *([score.id, marks_text(score.marks)] for score in scores)]
    else:
        # Canvas tries each kind of id in turn. Its "ID" column must hold only its own numbers.
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
            ["Points Possible", "", "", "", "", marks_text(out_of)],
            *([s.name or s.id, s.canvas_id, s.id, s.id, "", marks_text(s.marks)] for s in scores),
        ]
    tidy = ([" ".join(cell.split()) for cell in row] for row in rows)
    return "\ufeff" + csv_text(tidy)  # Without the mark, Excel does not see UTF-8.


def marks_text(marks: Fraction | None) -> str:
    """At most two decimals, which is all that the gradebooks keep."""
    return "" if marks is None else decimal_text(marks, 2).rstrip("0").rstrip(".")
