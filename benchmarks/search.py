"""The time to a counterexample as a whole process, beside Hypothesis on plain integers."""

from collections.abc import Mapping
from random import Random
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

import exactlloyd as el
from benchmarks.timing import EXACTLLOYD, header, medians, process, row

FAILING = [
    ("termination", {"tie": "switch"}),
    ("strict-descent", {"tie": "lowest", "empty": "zero"}),
    ("strict-descent", {"tie": "lowest"}),
    ("strict-descent", {"tie": "highest"}),
    ("fixed-point", {"tie": "lowest", "empty": "zero", "stop": "loss"}),
    ("termination", {"distance": "manhattan"}),
]
EXAMPLES = 2000


@st.composite
def plain_problems(draw: st.DrawFn) -> dict[str, Any]:
    point = st.tuples(*[st.integers(-100, 100)] * draw(st.integers(1, 3)))
    sizes = {"points": 8, "centres": 4}
    return {key: draw(st.lists(point, min_size=1, max_size=most)) for key, most in sizes.items()}


def plain_hypothesis_finds(name: str, rules: Mapping[str, Any]) -> bool:
    try:
        hypothesis.find(
            plain_problems(),
            lambda problem: name in el.run(**problem, **rules).violations,
            settings=hypothesis.settings(max_examples=EXAMPLES, database=None),
            random=Random(0),
        )
    except NoSuchExample:
        return False
    return True


def seconds(*arguments: str, status: int) -> float:
    return medians({"ours": process(EXACTLLOYD, *arguments, status=status)}, repeats=1)["ours"]


def main() -> None:
    header("command", "seconds", f"found by {EXAMPLES:,} plain Hypothesis examples")
    for name, rules in FAILING:
        arguments = ["search", name, *(f"--{key}={value}" for key, value in rules.items())]
        found = "yes" if plain_hypothesis_finds(name, rules) else "no"
        row([" ".join(arguments), seconds(*arguments, status=1), found])
    row(["search descent (none to find)", seconds("search", "descent", status=0), ""])
    row(["table", seconds("table", status=0), ""])


if __name__ == "__main__":
    main()
