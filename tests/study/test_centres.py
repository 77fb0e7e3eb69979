from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactlloyd as el
from tests.study.oracles import loss, means, problems


def test_the_mean_and_its_decomposition_give_the_numbers_of_the_notes():
    example = el.mean([0, 2, 9])
    assert (example.centre, example.loss) == ((Fraction(11, 3),), Fraction(134, 3))
    assert example.at(2).loss == 53
    exercise = el.mean([1, 2, 6])
    assert (exercise.centre, exercise.weight, exercise.at(2)) == ((3,), 3, (17, 14, 3))


def test_medians_give_the_numbers_of_the_notes():
    assert (el.median([0, 2, 9]).centre, el.median([0, 2, 9]).loss) == ((2,), 9)
    interval = el.median([0, 2, 9, 11])
    assert (interval.low, interval.high, interval.loss) == ((2,), (9,), 18)
    assert el.median([(0, 0), (2, 0), (0, 2)]).centre == (0, 0)


def test_one_update_gives_the_tutorial_centroids_and_zeros_on_request():
    points, labels = [(1, 2), (2, 1), (4, 5), (5, 4), (3, 3)], [0, 0, 1, 1, 0]
    assert el.update_centres(points, labels) == ((2, 2), (4.5, 4.5))
    assert el.update_centres(points, labels, 3, empty="zero")[2] == (0, 0)
    with pytest.raises(el.InvalidInput, match="no centre to keep"):
        el.update_centres(points, labels, 3)


def test_an_empty_cluster_keeps_its_centre_as_in_exercise_3():
    centres = el.update_centres([0, 4, 5], [0, 1, 1], centres=[0, 4, 100])
    assert centres == el.run([0, 4, 5], [0, 4, 100]).centres == ((0,), (4.5,), (100,))
    assert el.objective([0, 4, 5], centres) == Fraction(1, 2)


@given(problems())
def test_the_decomposition_is_the_loss_at_any_centre(problem):
    points, weights, (centre, *_) = problem
    found = el.mean(points, weights=weights)
    assert (found.centre,) == means(points, weights, [0] * len(points), [None])
    assert found.loss == loss(points, weights, [found.centre])
    assert found.at(centre).loss == loss(points, weights, [centre])


@settings(max_examples=40)
@given(problems())
def test_the_box_of_medians_holds_exactly_the_minimisers(problem):
    points, weights, _ = problem
    found = el.median(points, weights=weights)
    for c in product([Fraction(v, 2) for v in range(-3, 8)], repeat=len(points[0])):
        inside = all(a <= x <= b for a, x, b in zip(found.low, c, found.high, strict=True))
        cost = loss(points, weights, [c], "manhattan")
        assert cost == found.loss if inside else cost > found.loss


@given(problems(), st.randoms(use_true_random=False))
def test_one_update_is_each_clusters_mean(problem, random):
    points, weights, centres = problem
    labels = [random.randrange(len(centres)) for _ in points]
    found = el.update_centres(points, labels, centres=centres, weights=weights)
    assert found == means(points, weights, labels, centres)
