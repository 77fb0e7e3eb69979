"""Small problems rich in ties, and their definitions written out in Fractions."""

from fractions import Fraction

from hypothesis import strategies as st

import exactlloyd as el

VALUES = st.sampled_from([Fraction(v) for v in (-1, 0, "1/2", 1, 2, 3)])
DISTANCES = st.sampled_from(["sqeuclidean", "euclidean", "manhattan"])


@st.composite
def problems(draw, most=6, centres=3, d=2):
    """Points, weights (some of them 0) and centres."""
    places = st.tuples(*[VALUES] * draw(st.integers(1, d)))
    points = draw(st.lists(places, min_size=1, max_size=most))
    masses = st.lists(
        st.sampled_from([1, 0, 2, Fraction(1, 3)]), min_size=len(points), max_size=len(points)
    )
    weights = draw(st.just([1] * len(points)) | masses.filter(any))
    return points, weights, draw(st.lists(places, min_size=1, max_size=centres))


def between(x, y, distance="sqeuclidean"):
    if distance == "manhattan":
        return sum(abs(a - b) for a, b in zip(x, y, strict=True))
    square = sum((a - b) ** 2 for a, b in zip(x, y, strict=True))
    return el.sqrt(square) if distance == "euclidean" else square


def loss(points, weights, centres, distance="sqeuclidean"):
    pairs = zip(points, weights, strict=True)
    return sum(w * min(between(x, c, distance) for c in centres) for x, w in pairs)


def nearest(x, centres):
    gaps = [between(x, c) for c in centres]
    return [j for j, gap in enumerate(gaps) if gap == min(gaps)]


def means(points, weights, labels, old):
    """Each cluster's mean, or its old centre if it is empty."""
    centres = list(old)
    for j in range(len(old)):
        members = [(x, w) for x, w, z in zip(points, weights, labels, strict=True) if z == j]
        if mass := sum(w for _, w in members):
            centres[j] = tuple(
                sum(w * x[c] for x, w in members) / mass for c in range(len(points[0]))
            )
    return tuple(centres)
