"""Seconds to mark correct and faulty centroid updates, as whole commands and as a class."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.code_samples import CORRECT, FAULTY
from benchmarks.timing import EXACTLLOYD, header, medians, process, row


def main() -> None:
    sources = CORRECT | {name: source for name, (source, _) in FAULTY.items()}
    header("submission", "verdict", "seconds")
    with TemporaryDirectory() as folder:

        def seconds(path: Path, status: int) -> float:
            command = EXACTLLOYD, "grade-code", path, "--task", "centroid-update"
            return medians({"job": process(*command, status=status)}, repeats=1)["job"]

        for number, (name, source) in enumerate(sources.items()):
            path = Path(folder, f"s{number:03}.py")
            path.write_text(source)
            faulty = name in FAULTY
            row([name, "caught" if faulty else "passes", seconds(path, int(faulty))])
        row([f"a folder of all {len(sources)}, each", "", seconds(Path(folder), 1) / len(sources)])


if __name__ == "__main__":
    main()
