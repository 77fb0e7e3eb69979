"""`exactlloyd grade`: mark a class's typed answers."""

import os
from pathlib import Path

import click

from exactlloyd.cli.output import format_option, print_json, print_note, print_text, progress
from exactlloyd.core.errors import InvalidInput


@click.command("grade")
@click.argument("exercise")
@click.argument("responses")
@click.option("--id", "id_column", metavar="COLUMN", help="The column that identifies a student.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet, by name or number.")
@click.option("--attempt", metavar="[first|last|best]", help="Which of several attempts counts.")
@click.option("--rulings", metavar="FILE", help="Apply the decisions in this file.")
@click.option("--add-open", is_flag=True, help="Add the cases that need a ruling to that file.")
@click.option("--marks", metavar="FILE", help="Write the marks as CSV, for a gradebook.")
@click.option("--gradebook", default="moodle", metavar="[moodle|canvas]", help="Their layout.")
@click.option("--feedback", metavar="FOLDER", help="Write a text file for each student.")
@click.option("--report", metavar="FILE", help="Write the class report, as HTML.")
@click.option("--language", "--lang", default="en", metavar="[en|zh-Hant]", help="Of all prose.")
@format_option()
def command(
    exercise: str,
    responses: str,
    id_column: str | None,
    sheet: str | None,
    attempt: str | None,
    rulings: str | None,
    add_open: bool,
    marks: str | None,
    gradebook: str,
    feedback: str | None,
    report: str | None,
    language: str,
    output_format: str,
) -> None:
    """Mark a class's typed answers.

    EXERCISE is a problem file with questions. RESPONSES is a form's or a quiz's CSV or XLSX export.

    \b
    Example:
      exactlloyd grade exercise.toml responses.csv --id Email --report report.html

    A student whose work needs a person is listed, and has no grade in the marks file.
    """
    from exactlloyd.files.writing import check_outputs, write_file
    from exactlloyd.marking.feedback import feedback as feedback_for
    from exactlloyd.marking.feedback import file_stem
    from exactlloyd.marking.gradebook import gradebook_text
    from exactlloyd.marking.grading import grade
    from exactlloyd.marking.phrases import PHRASES
    from exactlloyd.marking.reports import grades_data, report_page, scores, summary
    from exactlloyd.render.formats import write
    from exactlloyd.render.text import text_of
    from exactlloyd.render.voice import Voice, language_named

    say = Voice(PHRASES, language_named(language))
    if add_open and rulings is None:
        raise InvalidInput("--add-open has no file to add to; name one with --rulings")
    existing = None if add_open and not os.path.exists(rulings or "") else rulings
    with progress() as show:
        grades = grade(
            exercise, responses, id_column=id_column, attempt=attempt, rulings=existing,
            sheet=sheet, progress=show, jobs=os.cpu_count() or 1,
        )  # fmt: skip

    files: list[tuple[str, str]] = []
    if marks:
        title = grades.exercise.title or Path(exercise).stem
        files.append(
            (marks, gradebook_text(scores(grades), title, grades.exercise.out_of, gradebook))
        )
    if report:
        files.append((report, report_page(grades, say)))
    if feedback:
        os.makedirs(feedback, exist_ok=True)
        for student in grades.students:
            text = write(feedback_for(student, grades.exercise, say), "text", whole=True)
            files.append((os.path.join(feedback, f"{file_stem(student.id)}.txt"), text))
    inputs = [exercise, responses]
    if rulings and add_open:
        files.append((rulings, grades.rulings.extended(grades.open_cases())))
    elif rulings:
        inputs.append(rulings)
    check_outputs([path for path, _ in files], inputs)
    for path, text in files:
        write_file(path, text)

    if output_format == "json":
        print_json(grades_data(grades, say))
    else:
        print_text(text_of(summary(grades, say)))
    for note in grades.notes:
        print_note(note)
    if waiting := sum(student.pending for student in grades.students):
        print_note(f"Students with no grade until a person rules: {waiting}. See --rulings.")
