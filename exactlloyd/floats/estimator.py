"""A scikit-learn estimator over the exact engine."""

from collections.abc import Iterator, Sized
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from exactlloyd.core.errors import InvalidInput, one_of, whole_number
from exactlloyd.core.points import Points
from exactlloyd.core.problem import Problem
from exactlloyd.core.reading import read_points, read_weights
from exactlloyd.engine.clusters import Clusters
from exactlloyd.engine.seeding import INITS, seed_indices
from exactlloyd.floats.formats import nearest_float, precision_of
from exactlloyd.study.centres import labelled
from exactlloyd.study.restarts import restarts

try:
    from scipy.spatial.distance import cdist
    from sklearn.base import (
        BaseEstimator,
        ClassNamePrefixFeaturesOutMixin,
        ClusterMixin,
        TransformerMixin,
    )
    from sklearn.utils import check_random_state, gen_batches
    from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "ExactKMeans needs scikit-learn 1.6 or later; run: pip install 'exactlloyd[sklearn]'"
    ) from error

Array = NDArray[Any]
_KEPT_TYPES = (np.float64, np.float32, np.int64, np.uint64)
_BATCH = 1 << 20  # Distances held at once.


class ExactKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """k-means in exact arithmetic, with the interface of `sklearn.cluster.KMeans`.

    `cluster_centers_` and `inertia_` are the correctly rounded values of `run_`, the exact run.
    docs/scikit-learn.md describes the parameters.

    >>> model = ExactKMeans(2, init=[[0], [3]]).fit([[0], [2], [3], [9], [10]])
    >>> model.inertia_, model.run_.loss
    (5.166666666666667, Fraction(31, 6))
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = "k-means++",
        n_init: int | str = "auto",
        max_iter: int | None = None,
        random_state: Any = None,
        preset: str = "notes",
        floats: str | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.preset = preset
        self.floats = floats

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        X = self._validated(X, reset=True)
        k = whole_number("n_clusters", self.n_clusters, 1)
        if len(X) < k:
            raise InvalidInput(f"n_samples={len(X)} is below n_clusters={k}; ask for fewer")
        limit = None if self.max_iter is None else whole_number("max_iter", self.max_iter, 1)
        points, weights = read_points(X, self.floats), _weights(sample_weight, X)
        self.run_ = restarts(
            points, k, starts=self._starts(X, points, weights), weights=weights,
            floats=self.floats, preset=self.preset, max_rounds=limit,
        ).best  # fmt: skip
        precision = precision_of(X)
        rounded = [[nearest_float(x, precision) for x in centre] for centre in self.run_.centres]
        self.cluster_centers_ = np.array(rounded, precision)
        self.labels_ = np.array(self.run_.labels, np.int32)
        assert isinstance(self.run_.loss, Fraction)
        self.inertia_ = nearest_float(self.run_.loss)
        self.n_iter_ = self.run_.round_count
        # Integers have no reading. Floats that come later are then taken as typed.
        self.floats_ = points.floats or ("binary" if self.floats == "binary" else "decimal")
        self._n_features_out = k
        return self

    def predict(self, X: Any) -> Array:
        """Each row's exactly nearest centre, and the lowest on a tie."""
        X = self._checked(X)
        points = read_points(X, "binary" if self.floats_ == "binary" else None)
        labels = self._nearest(points)
        # Long decimals are slow to read, so read only the rows whose label could depend on it.
        if points.floats not in (None, self.floats_) and len(rows := self._close_calls(X)):
            labels[rows] = self._nearest(read_points(X[rows], "decimal"))
        return labels

    def transform(self, X: Any) -> Array:
        """Each row's distance to each centre, in floats."""
        X = self._checked(X)
        return self._distances(X).astype(precision_of(X), copy=False)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the exact loss about the nearest centres, correctly rounded."""
        X = self._checked(X)
        reading = "binary" if self.floats_ == "binary" else self.floats
        points = read_points(X, reading)
        weights = read_weights(_weights(sample_weight, X), points, reading)
        clusters = self._assigned(points, weights)
        return -nearest_float(clusters.squared_loss(clusters.problem.grid_centres or ()))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _starts(self, X: Array, points: Points, weights: Array | None) -> Iterator[Any]:
        init, random = self.init, check_random_state(self.random_state)
        usual = 10 if callable(init) or (isinstance(init, str) and init == "random") else 1
        count = usual if self.n_init == "auto" else whole_number("n_init", self.n_init, 1)
        if callable(init):
            yield from (init(X, self.n_clusters, random_state=random) for _ in range(count))
        elif isinstance(init, Sized) and not isinstance(init, str):
            if len(init) != self.n_clusters:
                raise InvalidInput(
                    f"init has {len(init)} rows, but n_clusters={self.n_clusters}; make them agree"
                )
            yield init
        else:
            if (name := one_of("init", init, INITS)) == "k-means++":
                # Among sorted rows, a draw cannot tell a weight of 3 from three copies.
                row = np.dtype((np.void, X.shape[1] * X.itemsize))
                order = np.ascontiguousarray(X).view(row).ravel().argsort()
                points = read_points(X[order], self.floats)
                weights = None if weights is None else weights[order]
            masses = read_weights(weights, points, self.floats)
            for seed in random.randint(2**31 - 1, size=count).tolist():
                yield [points[i] for i in seed_indices(points, masses, self.n_clusters, name, seed)]

    def _checked(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._validated(X, reset=False)

    def _validated(self, X: Any, reset: bool) -> Array:
        if isinstance(X, list | tuple):  # scikit-learn would round long integers to floats.
            X = np.asarray(X)
        validated: Array = validate_data(self, X, dtype=_KEPT_TYPES, reset=reset)
        return validated

    def _assigned(self, points: Points, weights: Points | None = None) -> Clusters:
        centres = self.run_.centres
        return labelled(Problem(points, len(centres), centres, weights=weights))

    def _nearest(self, points: Points) -> Array:
        return np.array(self._assigned(points).close_round().labels, np.int32)

    def _distances(self, X: Array) -> Array:
        centres = np.array(self.run_.centres, np.float64)
        distances: Array = cdist(X, centres)
        # Squares can leave the range of floats while the distance is well inside it.
        i, j = np.nonzero((distances < 1e-150) | np.isinf(distances))
        distances[i, j] = np.hypot.reduce(np.abs(X[i] - centres[j]), axis=1)
        return distances

    def _close_calls(self, X: Array) -> Array:
        """Rows among which are all whose two readings have different nearest centres.

        The readings of x differ by at most u‖x‖₁. A float distance D errs by (d + 3)uD, and by
        u‖c‖ ≤ u(‖x‖₁ + D) for the rounded centre. The margin is over twice that for two distances.
        """
        info, close = np.finfo(X.dtype), np.zeros(len(X), bool)
        for rows in gen_batches(len(X), max(1, _BATCH // len(self.cluster_centers_))):
            distances = self._distances(X[rows])
            least, size = distances.min(axis=1), np.abs(X[rows]).sum(axis=1, dtype=np.float64)
            margin = 4 * (X.shape[1] + 4) * info.eps * (size + least + info.smallest_normal)
            close[rows] = (distances <= (least + margin)[:, None]).sum(axis=1) > 1
        return np.flatnonzero(close)


def _weights(sample_weight: Any, X: Array) -> Array | None:
    if sample_weight is None:
        return None
    precision = precision_of(sample_weight)
    weights: Array = _check_sample_weight(sample_weight, X, dtype=np.dtype(precision).type)
    return weights
