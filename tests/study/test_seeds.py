from hypothesis import given
from hypothesis import strategies as st

import exactlloyd as el
from tests.study.oracles import DISTANCES, loss, problems


def test_farthest_first_goes_on_from_given_seeds_as_a_course_does():
    points = [(0, 0), (10, 10), (1, 6), (3, 7), (4, 3), (7, 7), (8, 2), (9, 5)]
    assert el.farthest_first(points, 8, centres=points[:2]).indices == (6, 3, 4, 5, 7, 2)


@given(problems(), DISTANCES, st.booleans())
def test_farthest_first_takes_the_first_farthest_point_and_shows_ties(problem, distance, fresh):
    points, weights, centres = problem
    seeds = el.farthest_first(
        points, 5, centres=None if fresh else centres, distance=distance, weights=weights
    )
    for at, pick in enumerate(seeds.picks, 0 if fresh else len(centres)):
        if at:
            reach = tuple(loss([x], [1], seeds.centres[:at], distance) for x in points)
            most = max(far for far, w in zip(reach, weights, strict=True) if w)
            farthest = tuple(i for i, w in enumerate(weights) if w and reach[i] == most)
            assert (pick.point, pick.distances) == (farthest[0], reach)
            assert pick.tied == (farthest if len(farthest) > 1 else ())


@given(problems(), st.integers(0, 99))
def test_kmeans_plus_plus_gives_the_start_of_the_seeded_run(problem, seed):
    points, weights, _ = problem
    seeds = el.kmeans_plus_plus(points, 3, seed=seed, weights=weights)
    assert seeds.centres == el.run(points, k=3, seed=seed, weights=weights).problem.centres
    for at, pick in enumerate(seeds.picks):
        assert pick.chances == el.next_seed_chances(
            points, chosen=seeds.indices[:at], weights=weights
        )
        assert sum(pick.chances) == 1
        assert pick.chances[pick.point] > 0


@given(problems(most=4), DISTANCES)
def test_the_next_seed_is_drawn_in_proportion_to_weight_times_distance(problem, distance):
    points, weights, centres = problem
    total = loss(points, weights, centres, distance)
    chances = el.next_seed_chances(points, centres, distance=distance, weights=weights)
    assert [p * total for p in chances] == [
        loss([x], [w], centres, distance) for x, w in zip(points, weights, strict=True)
    ]


def test_when_all_distances_are_zero_the_other_points_are_equally_likely():
    assert el.next_seed_chances([5, 5, 5], [5]) == (0, 0.5, 0.5)
