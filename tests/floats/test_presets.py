import warnings
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.vq import kmeans2
from sklearn.cluster import KMeans

import exactlloyd as el
from exactlloyd.core.rules import PRESETS, STOPS, TIES, UPDATES

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
ALGORITHMS = {"scikit-learn": "lloyd", "scikit-learn-elkan": "elkan"}


def exact_in_floats(seed):
    """Eight multiples of 840, so that every mean is whole, and centres that may attract none."""
    rng = np.random.default_rng(seed)
    k, d = rng.integers(2, 5), rng.integers(1, 3)
    return 840.0 * rng.integers(0, 9, (8, d)), 840.0 * rng.integers(-3, 12, (k, d))


def is_defined(run):
    """Whether each relocation had one possible outcome, and left no cluster empty."""
    for last in run.rounds:
        sizes = list(map(len, last.groups))
        if count := sizes.count(0):
            own = [line[z] for line, z in zip(last.distances(), last.labels, strict=True)]
            ranked = sorted(zip(own, last.labels, run.points, strict=True), reverse=True)
            for _, label, _ in ranked[:count]:
                sizes[label] -= 1
            rivals = {entry for entry in ranked if entry[0] >= ranked[count - 1][0]}
            distinct = len({gap for gap, _, _ in rivals}) == len(rivals)
            if not distinct or count > 2 or sizes.count(0) > count or not ranked[0][0]:
                return False
    return True


@pytest.mark.parametrize("preset", ALGORITHMS)
def test_the_scikit_learn_presets_return_what_it_returns_where_floats_are_exact(preset):
    relocations = ties = 0
    for seed in range(250):
        points, start = exact_in_floats(seed)
        run = el.run(points, start, preset=preset)
        sizes = {len(group) for step in run.rounds for group in step.groups}
        tied = any(step.ties for step in run.rounds[1:])
        # It multiplies by 1/m, and Elkan's bounds take roots, so only some ties survive in floats.
        inexact = not sizes <= {0, 1, 2, 3, 4, 5, 6, 8} or (points.shape[1] > 1 and "elk" in preset)
        if not is_defined(run) or (tied and inexact):
            continue
        model = KMeans(len(start), init=start, algorithm=ALGORITHMS[preset]).fit(points)
        centres = run.centres
        if run.outcome == "stopped":
            centres = el.update_centres(points, run.labels, centres=centres, empty="relocate")
        assert list(run.labels) == model.labels_.tolist(), seed
        assert model.cluster_centers_ == pytest.approx(np.array(centres, float), abs=1e-9)
        relocations += any(step.relabelled for step in run.rounds)
        ties += tied
    assert relocations > 20
    assert ties > 5


def test_the_scikit_learn_preset_stops_early_where_the_library_does():
    points = np.random.default_rng(3).normal(size=(3000, 2))
    run, model = el.run(points, points[:4], preset="scikit-learn"), KMeans(4, init=points[:4])
    assert (run.outcome, run.round_count) == ("stopped", model.fit(points).n_iter_)
    assert list(run.labels) == model.labels_.tolist()
    assert el.run(points, points[:4], preset="scikit-learn", stop="labels").outcome == "fixed-point"


def test_the_scipy_preset_returns_what_kmeans2_returns():
    for seed in range(150):
        points, start = exact_in_floats(seed)
        run = el.run(points, start, preset="scipy")
        with warnings.catch_warnings(action="ignore"):
            centres, labels = kmeans2(points, start, minit="matrix")
        assert list(run.rounds[-2].labels) == labels.tolist()
        assert np.array(run.centres, float).tolist() == centres.tolist()


def test_settled_labels_with_a_centre_still_to_relocate_are_no_fixed_point():
    run = el.run([7, 7, 2, 4], [6, 3, 0], preset="scikit-learn")
    assert (run.outcome, run.violations) == ("stopped", ("fixed-point",))
    moved = el.update_centres([7, 7, 2, 4], run.labels, centres=run.centres, empty="relocate")
    assert moved == ((7,), (4,), (2,))


def test_a_keyword_overrides_its_preset():
    rules = el.run([0, 1], [0, 9], preset="SciPy", tie="keep").rules
    assert (rules.tie, rules.max_rounds) == ("keep", 10)
    assert el.run([1, 2], [1, 9], preset="centroid-update").centres == ((Fraction(3, 2),), (0,))
    with pytest.raises(el.InvalidInput, match=", ".join(PRESETS)):
        el.run([0, 1], [0, 9], preset="matlab")


@pytest.mark.parametrize(("rule", "other"), [("empty", "farthest"), ("stop", "labels")])
def test_the_checker_tells_scikit_learns_rules_from_others(rule, other):
    points = [0, 2, 3, 9, 10, 10_000, 10_001]
    start = [0, 2, 10_000] if rule == "stop" else [0, 3, 9000, -50]
    run = el.run(points, start, preset="scikit-learn")
    certificate = run.certificate()
    assert el.verify(certificate).status == "holds"
    certificate["rules"][rule] = other
    assert el.verify(certificate).status == "fails"


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.sampled_from([1, 1, 0, 3])), max_size=6),
    st.lists(st.integers(-2, 6), min_size=2, max_size=5),
    st.fixed_dictionaries(
        {"tie": st.sampled_from(list(TIES))},
        optional={
            "update": st.sampled_from(list(UPDATES)),
            "stop": st.sampled_from(STOPS),
            "round_centres": st.just(0),
        },
    ),
)
def test_relocation_verifies_and_is_the_same_on_both_paths(weighted, centres, rules):
    points, weights = zip((2, 1), *weighted, strict=True)
    rules |= {"weights": weights, "preset": "scikit-learn"}
    plain = el.run(points, centres, fast=False, **rules).certificate()
    assert el.verify(plain).status == "holds"
    assert plain == el.run(points, centres, fast=True, check="sums", **rules).certificate()
