import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactlloyd as el
from tests.study.oracles import DISTANCES, between, problems


def test_medoids_give_the_numbers_of_the_notes():
    assert el.medoids([0, 2, 9]).costs == (11, 9, 16)
    both = el.medoids([0, 2, 9, 11])
    assert (both.centres, both.loss) == (((2,), (9,)), 18)


@given(problems(), DISTANCES, st.booleans())
def test_a_name_a_function_and_a_matrix_all_find_every_medoid(problem, distance, squared):
    points, weights, _ = problem
    squared &= distance != "sqeuclidean"
    matrix = [[between(x, y, distance) for y in points] for x in points]
    costs = {
        j: sum(w * row[j] ** (1 + squared) for w, row in zip(weights, matrix, strict=True))
        for j in range(len(points))
        if weights[j]
    }
    least = min(costs.values())
    for way in (
        {"points": points, "distance": distance},
        {"points": points, "distance": lambda x, y: between(x, y, distance)},
        {"matrix": matrix},
    ):
        found = el.medoids(**way, weights=weights, squared=squared)
        assert (found.indices, found.loss) == (tuple(j for j in costs if costs[j] == least), least)


def test_a_matrix_is_read_from_each_row_to_the_medoids_column():
    assert el.medoids(matrix=[[0, 1], [5, 0]]).indices == (1,)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"matrix": [[0, 1, 2], [1, 0, 3]]}, "2 by 3"),
        ({"matrix": [[0, -1], [1, 0]]}, "point 1 to point 2 is -1"),
        ({"points": [1, 2, 3], "matrix": [[0, 1], [1, 0]]}, "2 rows for 3 points"),
        ({"points": [1, 2], "distance": lambda x, y: None}, "not a rational"),
        ({}, "no points"),
    ],
)
def test_bad_distances_are_named(given, complaint):
    with pytest.raises(el.InvalidInput, match=complaint):
        el.medoids(**given)
