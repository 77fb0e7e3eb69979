from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactlloyd.core.distances import distance_between
from exactlloyd.core.errors import InvalidInput
from exactlloyd.core.roots import exact_sum, sqrt
from exactlloyd.study.geometric_median import geometric_median
from exactlloyd.study.median_descent import Probe

WIDTH = Fraction(1, 10**9)


@st.composite
def weighted_points(draw):
    d, n = draw(st.sampled_from([2, 3, 1])), draw(st.sampled_from([5, 3, 4, 7, 2, 1]))
    value = draw(
        st.sampled_from(
            [st.integers(-9, 9), st.integers(0, 2), st.fractions(0, 1, max_denominator=5)]
        )
    )
    weight = draw(st.sampled_from([st.just(1), st.integers(0, 4)]))
    points = [tuple(Fraction(draw(value)) for _ in range(d)) for _ in range(n)]
    return points, [1] + [draw(weight) for _ in range(n - 1)]


def cost(points, weights, centre):
    pairs = zip(points, weights, strict=True)
    return exact_sum(w * distance_between(x, centre, "euclidean") for x, w in pairs)


def middle(median):
    return tuple((low + high) / 2 for low, high in median.box)


@settings(max_examples=120)
@given(weighted_points())
def test_no_place_near_the_box_or_in_the_data_does_better(data):
    points, weights = data
    median = geometric_median(points, weights=weights, width=WIDTH)
    finer = geometric_median(points, weights=weights, width=WIDTH**4)
    wide, narrow = [*median.box, median.loss_bounds], [*finer.box, finer.loss_bounds]
    for (low, high), (a, b) in zip(wide, narrow, strict=True):
        assert low <= b and a <= high <= low + WIDTH  # noqa: PT018
    centre = middle(finer)
    least = cost(points, weights, centre)
    assert finer.loss_bounds[0] <= least <= finer.loss_bounds[1] + 100 * WIDTH**4
    steps = product((-WIDTH, 0, WIDTH), repeat=len(centre))
    for rival in [*points, *(tuple(map(sum, zip(centre, s, strict=True))) for s in steps)]:
        assert cost(points, weights, rival) >= least


@given(st.integers(-40, 40), st.integers(-40, 40), st.integers(0, 30))
def test_a_proved_radius_reaches_the_median(x, y, bits):
    rows, times = [(0, 0), (9, 1), (6, 6), (0, 4)], 1 << 60
    median = geometric_median(rows).centre
    place = tuple(int(c * times) + (e << bits + 20) for c, e in zip(median, (x, y), strict=True))
    radius = Probe(rows, [1] * 4, place, times).radius()
    assert radius**2 >= distance_between(place, [c * times for c in median])


def test_a_right_triangle_has_its_fermat_point_in_radicals():
    median = geometric_median([(0, 0), (2, 0), (0, 2)])
    assert median.form == "fermat-point"
    assert median.centre == (1 - sqrt(3) / 3,) * 2
    assert median.loss == sqrt(2) + sqrt(6)


def test_a_nested_root_is_only_enclosed():
    median = geometric_median([(0, 0), (4, 0), (0, 3)])
    low, high = median.loss_bounds
    assert (median.exact, median.loss) == (True, None)
    assert low**2 < 25 + 12 * sqrt(3) < high**2


@pytest.mark.parametrize(
    ("points", "weights", "form", "centre"),
    [
        ([(1, 2)] * 3, None, "data-point", (1, 2)),
        ([(0, 0), (1, 1), (7, 7)], None, "data-point", (1, 1)),
        ([(0, 0, 0), (1, 1, 0), (-1, 0, 1)], None, "data-point", (0, 0, 0)),  # Just 120°.
        ([(0, 0), (1, 0), (0, 1)], [5, 3, 4], "data-point", (0, 0)),
        ([(0, 0), (9, 0), (0, 9), (1, 2)], None, "data-point", (1, 2)),
        (
            [(0, 0), (9, 0), (0, 9), (5, 7), (8, 8), (0, 0)],
            [2, 1, 1, 1, 1, 2],
            "data-point",
            (0, 0),
        ),
        ([(0, 0, 1), (4, 0, 1), (9, 9, 1), (0, 4, 1)], None, "rational", (2, 2, 1)),
        (list(product((0, 2), repeat=3)), None, "rational", (1, 1, 1)),
        ([(0, 0), (0, 2), (0, 4), (0, 9), (5, 5)], [1, 1, 1, 1, 0], "segment", (0, 3)),
    ],
)
def test_closed_forms_are_exact(points, weights, form, centre):
    median = geometric_median(points, weights=weights)
    assert (median.form, median.centre) == (form, centre)
    assert median.loss == cost(points, weights or [1] * len(points), centre)


def test_an_even_number_on_a_line_has_a_segment_of_medians():
    assert geometric_median([(9, 9), (1, 1), (0, 0), (4, 4)]).segment == ((1, 1), (4, 4))


def test_a_median_a_hair_from_a_data_point_is_not_taken_for_it():
    points = [(0, 0), (1, 0), (0, 1), (2, 0), (0, 3)]
    median = geometric_median(points, weights=[10 - Fraction(1, 10**40), 3, 4, 3, 4], width="1e-60")
    assert median.form == "enclosed"
    assert all(0 < low < high < Fraction(1, 10**39) for low, high in median.box)


def test_nearly_collinear_points_are_enclosed():
    far = 10**30
    median = geometric_median(
        [(-3 * far, 1), (-far, -1), (far, 1), (3 * far, -1), (5 * far, 2), (-5 * far, -2), (0, 0)]
    )
    assert median.centre == (0, 0)
    median = geometric_median(
        [(0, 0), (far, 1), (2 * far, -3), (4 * far, 7), (5 * far, 0), (9 * far, 2)]
    )
    assert 2 * far <= median.box[0][0] <= 4 * far


@pytest.mark.parametrize("width", [0, -1, "wide", float("nan"), "1e-2000", [1, 2]])
def test_a_bad_width_is_named(width):
    with pytest.raises(InvalidInput, match="width"):
        geometric_median([(0, 0), (1, 1)], width=width)
