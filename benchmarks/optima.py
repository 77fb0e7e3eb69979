"""How long proofs of optima take.

    python -m benchmarks.optima DATA_FOLDER OPTIMA_JSON [--budget SECONDS]

OPTIMA_JSON lists objects with "data" (a CSV file in the folder), "k" and "loss" (the best known,
as a fraction). Each data set is tried for growing k, up to the first that the budget leaves open.
"""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import click
import numpy as np

import exactlloyd as el
from benchmarks.timing import EXACTLLOYD, header, medians, process, row


def published(folder: Path, cases: list[dict[str, str]], budget: float) -> None:
    header("data", "k", "proved", "seconds", "CPU seconds", "found / known", "bound / known")
    left_open = set()
    for case in sorted(cases, key=lambda case: (case["data"], case["k"])):
        if case["data"] in left_open:
            continue
        points = np.loadtxt(folder / case["data"], delimiter=",")
        start, cpu = perf_counter(), process_time()
        best, known = el.optimum(points, int(case["k"]), budget=budget), Fraction(case["loss"])
        times = perf_counter() - start, process_time() - cpu
        if best.lower_bound > known:
            raise RuntimeError(f"{case}: the bound {best.lower_bound} is above a known loss")
        found = "equal" if best.loss == known else f"{float(best.loss / known):.6f}"
        row([case["data"], case["k"], best.proved, *times, found, float(best.lower_bound / known)])
        if not best.proved:
            left_open.add(case["data"])


def on_the_line(n: int = 100_000, k: int = 10) -> None:
    draws = np.random.default_rng(0)
    kinds = {
        "integers": draws.integers(0, 10**9, n),
        "decimals": draws.normal(0, 100, n).round(4),
        "float64": draws.normal(size=n),
        "timestamps": 1.7e9 + 1000 * draws.random(n),
        "evenly spaced": np.arange(n),
        "far clumps": 1e12 * draws.integers(0, 3, n) + 1000 * draws.random(n),
    }
    header(f"{n:,} points on the line, k = {k}", "seconds")
    jobs = {name: partial(el.optimum, values, k) for name, values in kinds.items()}
    for item in medians(jobs, repeats=3).items():
        row(item)


def other_jobs() -> None:
    draws = np.random.default_rng(0)
    plane, few = draws.normal(size=(100_000, 2)), draws.integers(0, 1000, (100, 2))
    typed = "(2,8),(4,8),(2,10),(4,10),(7,1),(8,4),(9,1),(1,1),(5,5),(0,3)"
    jobs = {
        "k-median of 30 points, k = 3": partial(
            el.optimum, few[:30], 3, objective="k-median", distance="manhattan"
        ),
        "k-medoids of 100 points, k = 5": partial(el.optimum, few, 5, objective="k-medoids"),
        "k-center of 100 points, k = 4": partial(el.optimum, few, 4, objective="k-center"),
        "enclosing ball of 100,000 points": partial(el.enclosing_ball, plane),
        "geometric median of 10,000 points": partial(el.geometric_median, plane[:10_000]),
        "optimum command, 10 points": process(EXACTLLOYD, "optimum", "--points", typed, "-k", 3),
        "elbow command, 10 points": process(EXACTLLOYD, "elbow", "--points", typed),
    }
    header("in the plane", "seconds")
    for item in medians(jobs, repeats=3).items():
        row(item)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("optima", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--budget", type=float, default=60, show_default=True, help="Seconds for each proof.")
def main(folder: Path, optima: Path, budget: float) -> None:
    published(folder, json.loads(optima.read_text()), budget)
    print()
    on_the_line()
    print()
    other_jobs()


if __name__ == "__main__":
    main()
