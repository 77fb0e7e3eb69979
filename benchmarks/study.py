"""Medoids, objectives, starts and enumerations, against a floating-point peer where one exists."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances_argmin_min

import exactlloyd as el
from benchmarks.timing import EXACTLLOYD, header, medians, process, row

Job = Callable[[], object]


def jobs() -> dict[str, tuple[Job, Job | None]]:
    random = np.random.default_rng(0)
    plane = random.normal(size=(5000, 2))
    angles = np.linspace(0, 2 * np.pi, 5000, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    blobs = random.normal(size=(100_000, 8)) + 4 * random.normal(size=(8, 8)).repeat(12_500, axis=0)
    few = random.integers(100, size=(30, 2)).tolist()
    return {
        "Euclidean medoid, 5,000 × 2 (scipy)": (
            lambda: el.medoids(plane),
            lambda: cdist(plane, plane).sum(axis=0).argmin(),
        ),
        "Euclidean medoid, 5,000 on a circle (scipy)": (
            lambda: el.medoids(circle),
            lambda: cdist(circle, circle).sum(axis=0).argmin(),
        ),
        "k-means objective, 100,000 × 8, k = 8 (scikit-learn)": (
            lambda: el.objective(blobs, blobs[:8]),
            lambda: (pairwise_distances_argmin_min(blobs, blobs[:8])[1] ** 2).sum(),
        ),
        "k-means++, 100,000 × 8, k = 8 (scikit-learn)": (
            lambda: el.kmeans_plus_plus(blobs, 8),
            lambda: kmeans_plusplus(blobs, 8, random_state=0, n_local_trials=1),
        ),
        "10 restarts, 100,000 × 8, k = 8 (scikit-learn)": (
            lambda: el.restarts(blobs, 8),
            lambda: KMeans(8, init=_one_trial, n_init=10, tol=0, random_state=0).fit(blobs),
        ),
        "PAM, 1,000 × 2, k = 5": (lambda: el.pam(plane[:1000], k=5), None),
        "running mean, 5,000 × 2, k = 8": (lambda: el.online(plane, k=8), None),
        "loss distribution, 30 × 2, k = 3": (lambda: el.loss_chances(few, 3), None),
        "fixed points, 12 × 2, k = 3": (lambda: el.fixed_points(few[:12], 3), None),
        "command: centre medoid, 4 points": (
            process(EXACTLLOYD, "centre", "medoid", "--points", "0,2,9,11"),
            None,
        ),
    }


def _one_trial(points: np.ndarray, k: int, random_state: np.random.RandomState) -> object:
    """Plain k-means++, as ours is, so that both sides have like starts."""
    return kmeans_plusplus(points, k, random_state=random_state, n_local_trials=1)[0]


def main() -> None:
    header("job (peer)", "seconds", "peer's seconds", "ratio")
    for name, (ours, peer) in jobs().items():
        times = medians({"ours": ours} | ({"peer": peer} if peer else {}), repeats=3)
        against = (times["peer"], times["peer"] / times["ours"]) if peer else ("", "")
        row((name, times["ours"], *against))


if __name__ == "__main__":
    main()
