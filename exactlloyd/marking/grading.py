"""Marking a class: every response, with the rulings applied and each student's attempt chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactlloyd.core.budget import Progress
from exactlloyd.core.errors import one_of
from exactlloyd.core.problem import Problem
from exactlloyd.files.tables import Table, read_table
from exactlloyd.files.text import FilePath, place_of, read_text
from exactlloyd.marking.attempts import ATTEMPTS, in_order
from exactlloyd.marking.exercises import Exercise, read_exercise, student_key
from exactlloyd.marking.marker import ACCEPTED, FOR_A_PERSON, Marker, Verdict
from exactlloyd.marking.questions import Question
from exactlloyd.marking.responses import Cell, Response, read_responses
from exactlloyd.marking.rulings import Case, Ruling, Rulings
from exactlloyd.marking.spots import Value, for_people


@dataclass(frozen=True, slots=True)
class Marked:
    """One answer."""

    question: Question
    typed: str
    verdict: Verdict
    marks: Fraction
    ruling: Ruling | None = None

    @property
    def by_hand(self) -> bool:
        """Whether a person set its marks."""
        return self.ruling is not None and self.ruling.marks is not None

    @property
    def overruled(self) -> bool:
        return self.by_hand and self.marks == self.question.marks

    @property
    def pending(self) -> bool:
        """Whether it waits for a person. It has 0 marks until then, and its student no grade."""
        return self.verdict.status in FOR_A_PERSON and not self.by_hand


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    """As in the file, or "row 7" if it has none."""
    response: Response
    problem: Problem | None
    answers: tuple[Marked, ...]
    total: Fraction
    tie_rules: tuple[str, ...] = ()
    """The named rules that fit the answers, or "mixed"; empty if no tie shows in them."""
    hold: str | None = None
    """A diagnosis, if the student as a whole needs a person."""
    attempts: tuple[tuple[int, Fraction], ...] = ()
    """The row and the total of each attempt, if there are several."""
    ruling: Ruling | None = None
    """On the total."""

    @property
    def pending(self) -> bool:
        return not self.ruling and bool(self.hold or any(answer.pending for answer in self.answers))

    @property
    def first_wrong(self) -> Marked | None:
        """The earliest wrong step, in the order of working."""
        wrong = (a for a in self.answers if a.verdict.status == "wrong" and not a.overruled)
        return min(wrong, key=lambda answer: answer.question.target.stage, default=None)


@dataclass(frozen=True, slots=True)
class Grades:
    exercise: Exercise
    students: tuple[Student, ...]
    notes: tuple[str, ...]
    """For the person who marks."""
    rulings: Rulings
    right: Mapping[Question, Value]
    """The answers under the usual tie rule, if all students have the same problem."""

    def open_cases(self) -> list[Case]:
        """What waits for a ruling. Equal answers to the same problem are one case."""
        cases: list[Case] = []
        for student in (student for student in self.students if student.pending):
            key = student_key(student.id)
            if student.hold:
                cases.append((None, None, key))
                continue
            for answer in (answer for answer in student.answers if answer.pending):
                shared = self.exercise.common and answer.verdict.diagnosis is None
                cases.append((answer.question.name, answer.typed, None if shared else key))
        return cases


def grade(
    exercise: FilePath,
    responses: FilePath,
    *,
    id_column: str | None = None,
    attempt: str | None = None,
    rulings: FilePath | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Grades:
    """Mark a responses file against an exercise file. docs/marking.md describes each keyword."""
    posed = read_exercise(exercise)
    ruled = Rulings(posed, read_text(rulings).text, place_of(rulings)) if rulings else None
    return grade_table(posed, read_table(responses, sheet), id_column, attempt, ruled, progress)


def grade_table(
    exercise: Exercise,
    table: Table,
    id_column: str | None = None,
    attempt: str | None = None,
    rulings: Rulings | None = None,
    progress: Progress | None = None,
) -> Grades:
    attempt = attempt and one_of("attempt", attempt, ATTEMPTS)
    rulings = rulings or Rulings(exercise)
    common = exercise.common and Marker(exercise.common, exercise.questions)
    responses, notes = read_responses(table, exercise.questions, id_column)
    rows: dict[str | int, list[Response]] = {}
    for response in responses:
        rows.setdefault(student_key(response.id) if response.id else response.row, []).append(
            response
        )
    students = []
    for key, attempts in rows.items():
        setting = exercise.own.get(str(key)) if attempts[0].id else None
        marker = common or (setting and Marker(setting, exercise.questions))
        student = _chosen([_student(r, exercise, marker, rulings) for r in attempts], attempt)
        if ruling := rulings.on(None, None, student.id):
            student = replace(student, total=ruling.marks or Fraction(0), ruling=ruling)
        students.append(student)
        if progress:
            progress(f"{len(students):,} of {len(rows):,} students")
    if absent := [key for key in exercise.own if key not in rows]:
        notes.append(f"No response, and so no grade, for: {', '.join(absent)}.")
    if repeated := sum(bool(student.attempts) for student in students):
        notes.append(
            f"Students with several attempts: {repeated}; the {attempt or 'last'} is shown."
        )
    right = common.right if common else {}
    return Grades(exercise, tuple(students), (*notes, *rulings.notes()), rulings, right)


def _student(
    response: Response, exercise: Exercise, marker: Marker | None, rulings: Rulings
) -> Student:
    name = response.id or f"row {response.row}"
    cells = dict(zip(exercise.questions, response.cells, strict=True))
    ruled = {
        question: rulings.on(question.name, cell.text, name) for question, cell in cells.items()
    }
    read = {
        q: Cell(r.read_as) if (r := ruled[q]) and r.read_as is not None else cell
        for q, cell in cells.items()
    }
    hold = response.hold
    tie_rules: tuple[str, ...] = ()
    if marker is None:
        hold = hold or "no-problem"
        verdicts = dict.fromkeys(cells, Verdict("unreadable", diagnosis="no-problem"))
    else:
        verdicts, tie_rules = _verdicts(marker, read)
    answers = tuple(_marked(q, cell.text, verdicts[q], ruled[q]) for q, cell in cells.items())
    total = sum((answer.marks for answer in answers if answer.marks), Fraction(0))
    problem = marker.problem if marker else None
    return Student(name, response, problem, answers, total, tie_rules, hold)


def _verdicts(
    marker: Marker, cells: dict[Question, Cell]
) -> tuple[dict[Question, Verdict], tuple[str, ...]]:
    texts = {question: cell.text for question, cell in cells.items() if not cell.damage}
    verdicts, tie_rules = marker.mark(texts)
    for question, cell in cells.items():
        verdict = verdicts[question]
        if cell.damage:
            verdicts[question] = Verdict("unreadable", verdict.right, cell.damage)
        elif (
            cell.numeric and verdict.status not in ACCEPTED and _lost_zeros(marker, question, texts)
        ):
            verdicts[question] = Verdict("ambiguous", verdict.right, "spreadsheet-number")
    return verdicts, tie_rules


def _lost_zeros(marker: Marker, question: Question, texts: dict[Question, str]) -> bool:
    """Whether a number cell may hold a right answer that the spreadsheet changed."""
    kind, value = for_people(marker.problem, marker.right[question])
    if kind != "number" and (kind not in ("point", "centres") or len(value) > 1):
        return True  # 00011 became 11, or 0,6 became 0.6.
    whole, _, decimals = texts[question].partition(".")
    padded = f"{whole}.{decimals.ljust(question.policy.precision.decimals, '0')}"
    return marker.mark(texts | {question: padded})[0][question].status in ACCEPTED


def _marked(question: Question, typed: str, verdict: Verdict, ruling: Ruling | None) -> Marked:
    if ruling is not None and ruling.marks is not None:
        return Marked(question, typed, verdict, ruling.marks, ruling)
    share = question.policy.share(verdict.status, verdict.diagnosis)
    return Marked(
        question, typed, verdict, question.marks if share == 1 else question.marks * share, ruling
    )


def _chosen(attempts: Sequence[Student], choice: str | None) -> Student:
    """The attempt that counts. It is held if that is open, and the choice could matter."""
    if len(attempts) == 1:
        return attempts[0]
    rivals = [student for student in attempts if not student.response.hold] or list(attempts)
    order = in_order([student.response for student in rivals])
    if order is not None:
        rivals.sort(key=lambda student: order.index(student.response))
    alike = len({student.total for student in rivals}) == 1 and not any(s.pending for s in rivals)
    if choice == "best":  # An attempt that waits for a person may turn out to be the best.
        chosen, settled = max(rivals, key=lambda student: (student.pending, student.total)), True
    else:
        chosen, settled = rivals[0 if choice == "first" else -1], bool(choice and order)
    hold = None if settled or alike or len(rivals) == 1 else "several-attempts"
    totals = tuple((student.response.row, student.total) for student in attempts)
    return replace(chosen, hold=chosen.hold or hold, attempts=totals)
