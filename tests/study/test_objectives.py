from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactlloyd as el
from tests.study.oracles import DISTANCES, between, loss, means, problems

TRIANGLE = [(0, 0), (2, 0), (0, 2)]


def test_the_objectives_give_the_numbers_of_examples_2_and_3():
    points = [0, 1, 8, 9, 20, 21]
    starts = [[0, 1, "29/2"], ["9/2", "41/2"], ["1/2", "17/2", "41/2"]]
    assert [el.objective(points, centres) for centres in starts] == [145, 65.5, 1.5]
    assert (el.mean(points[:4]).loss, el.mean(points[4:]).loss) == (65, 0.5)
    assert el.objective([0, 2, 9], ["11/3"], kind="k-median") == Fraction(32, 3)
    assert el.objective(TRIANGLE, [(0, 0)], kind="k-median") == 4
    better = el.objective(TRIANGLE, [("1/2", "1/2")], kind="k-median")
    assert better == 1 / el.sqrt(2) + el.sqrt(10) < 4


@given(problems(), DISTANCES)
def test_objectives_of_centres_follow_their_definitions(problem, distance):
    points, weights, centres = problem
    kind = "k-means" if distance == "sqeuclidean" else "k-median"
    given = {"distance": distance, "weights": weights}
    total = loss(points, weights, centres, distance)
    assert el.objective(points, centres, kind=kind, **given) == total
    assert el.objective(points, centres, kind=kind, per_point=True, **given) * sum(weights) == total
    radii = [loss([x], [1], centres, distance) for x, w in zip(points, weights, strict=True) if w]
    assert el.objective(points, centres, kind="k-center", **given) == max(radii)


@given(problems(), st.randoms(use_true_random=False))
def test_labels_give_j_with_centres_and_w_without(problem, random):
    points, weights, centres = problem
    labels = [random.randrange(len(centres)) for _ in points]
    for places, stated in (centres, centres), (means(points, weights, labels, centres), None):
        held = sum(
            w * between(x, places[z]) for x, w, z in zip(points, weights, labels, strict=True)
        )
        assert el.objective(points, stated, labels=labels, weights=weights) == held


@pytest.mark.parametrize(
    ("kind", "distance", "expected"),
    [
        ("k-median", "euclidean", el.sqrt(2) + el.sqrt(6)),
        ("k-median", "manhattan", 4),
        ("k-medoids", "euclidean", 4),
        ("k-center", "euclidean", el.sqrt(2)),
        ("k-center", "sqeuclidean", 2),
        ("k-center", "manhattan", 2),
    ],
)
def test_labels_alone_are_measured_about_their_best_centres(kind, distance, expected):
    points = [*TRIANGLE, (9, 9)]
    assert el.objective(points, labels=[0, 0, 0, 2], kind=kind, distance=distance) == expected


def test_a_geometric_median_with_no_closed_form_is_refused_and_not_rounded():
    with pytest.raises(el.InvalidInput, match="geometric_median"):
        el.objective([(0, 0), (7, 1), (9, 6), (4, 11), (-2, 5)], labels=[0] * 5, kind="k-median")
