"""Checking notes: the whole process, and how the time grows. Takes a document, or uses our own."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import EXACTLLOYD, header, medians, process, row
from exactlloyd.files.text import read_text
from exactlloyd.notes.checking import check_notes

LECTURE = Path(__file__).parent.parent / "docs" / "examples" / "lecture.en.md"
COPIES = 100


def repeated(text: str) -> str:
    """Each copy declares its own problems, so no run is shared."""
    names = re.findall(r"exactlloyd (\w+)\s", text)
    declared = re.compile(
        rf"(?<=exactlloyd )(?:{'|'.join(names)})\b|\b(?:{'|'.join(names)})(?=\.\w)"
    )
    copies = (declared.sub(rf"\g<0>_{i}", text) if names else text for i in range(COPIES))
    return "\n\n".join(copies)


def main() -> None:
    document = Path(sys.argv[1]) if sys.argv[1:] else LECTURE
    status = int(check_notes(document).status == "fails")
    with TemporaryDirectory() as folder:
        long = Path(folder, document.name)
        long.write_text(repeated(read_text(document).text), "utf-8")
        files = {"as given": document, f"{COPIES} copies": long}
        jobs = {
            n: process(EXACTLLOYD, "notes", "check", f, status=status) for n, f in files.items()
        }
        seconds = medians(jobs, repeats=3)
        header("document", "formulas", "whole process, s", "times as long")
        for name, file in files.items():
            formulas = check_notes(file).counts["formulas"]
            row([name, formulas, seconds[name], seconds[name] / seconds["as given"]])


if __name__ == "__main__":
    main()
