"""Making and vetting exercises, as whole processes."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import EXACTLLOYD, header, medians, process, row

ORDER = "--n", 8, "--d", 2, "--k", 2, "--rounds", 3, "--seed", 1


def make(count, *more):
    return process(EXACTLLOYD, "make", "--count", count, *ORDER, *more)


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        papers = "--questions", folder, "--solutions", folder, "--as", "latex"
        make(30, "--exercise", folder / "quiz.toml")()
        jobs = {
            "make 300 (the target is 10 s)": make(300, "--format", "json"),
            "make 300, with sheets and solutions": make(300, *papers),
            "make 30, with Moodle XML": make(30, "--moodle", folder / "quiz.xml"),
            "make 30, denominators of at most 4": make(30, "--max-denominator", 4),
            "make 30, each with a deciding tie": make(30, "--with", "deciding-tie"),
            "make 1": make(1),
            "vet 30": process(EXACTLLOYD, "vet", folder / "quiz.toml"),
        }
        print("n = 8, d = 2, k = 2, three rounds.\n")
        header("Job", "Seconds")
        for name, seconds in medians(jobs, repeats=3).items():
            row([name, seconds])


if __name__ == "__main__":
    main()
