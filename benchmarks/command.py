"""The `run` command as a whole process: five points, and a million rows against a script."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import EXACTLLOYD, header, medians, process, row

PEER = """
import sys, pandas
from sklearn.cluster import KMeans
points, start = (pandas.read_csv(path).to_numpy() for path in sys.argv[1:])
print(KMeans(len(start), init=start, n_init=1, tol=0, max_iter=10_000).fit(points).inertia_)
"""
# A small parent, since a child's peak starts from its parent's size.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_megabytes(*command: object) -> int:
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *map(str, command)]))
    return peak >> (20 if sys.platform == "darwin" else 10)


def five_points() -> None:
    command = process(EXACTLLOYD, "run", "--points", "0,2,3,9,10", "--centres", "0,3")
    seconds = medians({"run": command, "python": process(sys.executable, "-c", "")}, 15)
    header("whole process", "exactlloyd, s", "an empty Python, s")
    row(["five points", seconds["run"], seconds["python"]])


def million_rows(folder: Path) -> None:
    random = np.random.default_rng(0)
    blobs = random.uniform(-20, 20, (16, 2))
    points = blobs[random.integers(16, size=10**6)] + random.normal(size=(10**6, 2))
    data, start = folder / "points.csv", folder / "centres.csv"
    ours = EXACTLLOYD, "run", data, "--centres", start
    jobs = {"ours": process(*ours), "peer": process(sys.executable, "-c", PEER, data, start)}
    header("1,000,000 rows, k = 16", "exactlloyd, s", "pandas + scikit-learn, s", "ratio", "MB")
    for title, style in {"3 decimals": "%.3f", "17 digits": "%.17g", "19 digits": "%.18e"}.items():
        for path, values in ((data, points), (start, points[:16])):
            pd.DataFrame(values, columns=["x", "y"]).to_csv(path, index=False, float_format=style)
        seconds = medians(jobs, 3)
        ratio = seconds["peer"] / seconds["ours"]
        row([title, seconds["ours"], seconds["peer"], ratio, peak_megabytes(*ours)])


if __name__ == "__main__":
    five_points()
    print()
    with TemporaryDirectory() as folder:
        million_rows(Path(folder))
