from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactlloyd as el


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=6))
def test_groups_are_the_same_exactly_when_some_renaming_matches_the_labels(pairs):
    a, b = zip(*pairs, strict=True)
    found = el.compare(a, b)
    assert bool(found) == any(tuple(p[z] for z in a) == b for p in permutations(range(3)))
    assert bool(found) == (found.only_first == found.only_second == ())
    assert found.split_pairs == sum(
        (p[0] == q[0]) != (p[1] == q[1]) for p, q in combinations(pairs, 2)
    )
    assert all((x == old) == (y == new) for x, y in pairs for old, new in found.renaming.items())


def test_runs_are_compared_by_centres_loss_and_round():
    points = [6, 12, 18, 24, 30, 42, 48]
    kept = el.run(points, [10, 20])
    mirrored = el.compare(kept, el.run(points, [20, 10]))
    assert (mirrored.renaming, mirrored.same_centres, mirrored.parting_round) == (
        {0: 1, 1: 0},
        True,
        None,
    )
    other = el.compare(kept, el.run(points, [10, 20], tie="lowest"))
    assert (other.same_groups, other.loss_difference, other.parting_round) == (False, -84, 2)


def test_clusterings_of_different_points_are_refused():
    with pytest.raises(el.InvalidInput, match="different points"):
        el.compare(el.run([1, 2], [0]), el.run([1, 3], [0]))
    with pytest.raises(el.InvalidInput, match="2 labels"):
        el.compare([0, 1], [0])
