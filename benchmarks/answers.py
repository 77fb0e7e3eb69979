"""Answers judged a second, all distinct, and the `judge` command as a whole process."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

from benchmarks.timing import EXACTLLOYD, header, medians, process, row
from exactlloyd import judge
from exactlloyd.core.roots import sqrt

BATCH = 1000
REPEATS = 5

Question = tuple[str, Any, str]
STYLES: dict[str, Callable[[int], Question]] = {
    "fraction": lambda n: (f"{n}/7", Fraction(n, 7), "number"),
    "decimal in a sentence": lambda n: (f"the loss is {n / 7:.3f}", Fraction(n, 7), "number"),
    "decimal comma": lambda n: (f"{n / 7:.2f}".replace(".", ","), Fraction(n, 7), "number"),
    "LaTeX chain": lambda n: (rf"J=\frac{{{n}}}{{7}}\approx{n / 7:.2f}", Fraction(n, 7), "number"),
    "radicals": lambda n: (f"1 + √{n}", 1 + sqrt(n), "number"),
    "point": lambda n: (f"({n}/7, 2.5)", [Fraction(n, 7), Fraction(5, 2)], "point"),
    "centres": lambda n: (f"({n}, 2), (4.5, 1)", [[Fraction(9, 2), 1], [n, 2]], "centres"),
    "labels": lambda n: (" ".join(f"{n:b}"[-5:]) + f" {n}", [*f"{n:b}"[-5:], 2], "labels"),
    "partition": lambda n: (f"{{0,2,3}}, {{9,{n}}}", [[9, n], [0, 2, 3]], "partition"),
}


def judge_next(batches: list[list[Question]]) -> None:
    for question in batches.pop():
        if not judge(*question).accepted:
            raise RuntimeError(f"a right answer was refused: {question}")


def main() -> None:
    fresh = count(100)
    jobs: dict[str, Callable[[], object]] = {}
    for name, style in STYLES.items():
        batches = [[style(next(fresh)) for _ in range(BATCH)] for _ in range(REPEATS + 1)]
        jobs[name] = partial(judge_next, batches)
    seconds = medians(jobs, REPEATS)
    header("answer", "answers a second")
    for name, taken in seconds.items():
        row([name, round(BATCH / taken)])
    row(["all of these, equally", round(BATCH * len(seconds) / sum(seconds.values()))])
    command = process(EXACTLLOYD, "judge", "22/3 = 7.33", "--expected", "22/3")
    print(f"\n`exactlloyd judge` as a whole process: {medians({'': command})['']:.3f} s")


if __name__ == "__main__":
    main()
