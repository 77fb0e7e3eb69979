from fractions import Fraction
from itertools import combinations, product
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from exactlloyd.core.distances import distance_between
from exactlloyd.study.ball import enclosing_ball


def tables(dimensions, most):
    values = st.sampled_from([st.integers(-1, 1), st.fractions(-9, 9, max_denominator=4)])
    rows = st.builds(lambda d, value: st.tuples(*[value] * d), dimensions, values)
    return rows.flatmap(lambda row: st.lists(row, min_size=1, max_size=most))


def assert_smallest(points, ball):
    assert all(distance_between(x, ball.centre) <= ball.squared_radius for x in points)
    support = [points[i] for i in ball.support]
    assert {distance_between(x, ball.centre) for x in support} == {ball.squared_radius}
    assert min(ball.shares) > 0
    assert sum(ball.shares) == 1
    for c, column in zip(ball.centre, zip(*support, strict=True), strict=True):
        assert c == sum(share * x for share, x in zip(ball.shares, column, strict=True))


@given(tables(st.integers(1, 5), 20))
def test_the_support_proves_the_ball_smallest(points):
    assert_smallest(points, enclosing_ball(points))


def triangle_squared_radius(*corners):
    a, b, c = sorted(distance_between(x, y) for x, y in combinations(corners, 2))
    return c / 4 if c >= a + b else a * b * c / (4 * a * b - (a + b - c) ** 2)


@given(tables(st.just(2), 8))
def test_a_disc_is_as_large_as_that_of_its_worst_triangle(points):
    triangles = combinations([points[0], points[0], *points], 3)
    worst = max(triangle_squared_radius(*corners) for corners in triangles)
    assert enclosing_ball(points).squared_radius == worst


def test_cospherical_points_with_duplicates_have_their_sphere():
    points = [x for x in product(range(-5, 6), repeat=3) if sum(c * c for c in x) == 26] * 2
    ball = enclosing_ball(points)
    assert (ball.centre, ball.squared_radius) == ((0, 0, 0), 26)


def test_many_points_are_all_held():
    draws = Random(0)
    points = [tuple(draws.randrange(10**6) for _ in range(4)) for _ in range(1500)]
    assert_smallest(points, enclosing_ball(points))


def test_a_point_of_weight_zero_may_lie_outside():
    ball = enclosing_ball([0, 1, 100], weights=[3, 1, 0])
    assert (ball.centre, ball.radius) == ((Fraction(1, 2),), Fraction(1, 2))
