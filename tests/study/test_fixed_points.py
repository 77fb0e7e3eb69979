from itertools import product

import pytest
from hypothesis import given, settings

import exactlloyd as el
from tests.study.oracles import loss, means, nearest, problems


@settings(max_examples=80)
@given(problems(most=5))
def test_fixed_points_are_the_labellings_that_are_nearest_to_their_own_means(problem):
    points, weights, start = problem
    counted = [i for i, w in enumerate(weights) if w]

    def shape(labels):
        groups = (
            sorted((points[i], weights[i]) for i in counted if labels[i] == j) for j in set(labels)
        )
        return tuple(sorted(tuple(group) for group in groups if group))

    expected = {}
    for labels in product(range(len(start)), repeat=len(points)):
        centres = means(points, weights, labels, [(99,) * len(points[0])] * len(start))
        if all(labels[i] in nearest(points[i], centres) for i in counted):
            expected[shape(labels)] = loss(points, weights, centres)
    found = el.fixed_points(points, len(start), weights=weights)
    assert sorted((shape(p.labels), p.loss) for p in found) == sorted(expected.items())


def test_example_2_has_its_three_fixed_points_and_each_is_strict():
    strict = {p.loss: p.centres for p in el.fixed_points([0, 1, 8, 9, 20, 21], 3) if p.strict}
    assert strict[145] == ((0,), (1,), (14.5,))
    assert strict[65.5] == ((4.5,), (20.5,))
    assert strict[1.5] == ((0.5,), (8.5,), (20.5,))


@pytest.mark.parametrize("update", ["median", "medoid"])
def test_other_updates_have_the_fixed_points_that_their_runs_end_at(update):
    points = [(0, 0), (1, 2), (1, 2), (4, 1), (5, 5)]
    starts = [(0, *rest) for rest in product(range(2), repeat=4)]
    runs = [el.run(points, labels=labels, update=update) for labels in starts]
    assert set(el.fixed_points(points, 2, update=update).losses) == {run.loss for run in runs}


def test_a_search_that_is_cut_short_says_so():
    assert not el.fixed_points(range(40), 4, budget=0).complete
