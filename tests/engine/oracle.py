"""Lloyd's algorithm straight from its definition, and inputs that are hard for floats."""

from fractions import Fraction
from math import nextafter

from hypothesis import strategies as st


def square(x, c):
    return sum((a - b) ** 2 for a, b in zip(x, c, strict=True))


def naive_rounds(points, centres, weights, tie, empty):
    """(centres, J, labels, F) for each round, until the labels stay or a state repeats."""
    n, k = len(points), len(centres)
    counted = [i for i in range(n) if weights[i]]

    def assign(old):
        labels = []
        for x, z in zip(points, old, strict=True):
            gaps = [square(x, c) for c in centres]
            near = [j for j in range(k) if gaps[j] == min(gaps)]
            if z in near and tie in ("keep", "switch"):
                labels.append(z if tie == "keep" else next((j for j in near if j > z), near[0]))
            else:
                labels.append(near[-1] if tie == "highest" else near[0])
        return labels

    def loss(labels):
        return sum(weights[i] * square(points[i], centres[labels[i]]) for i in range(n))

    def mean(group):
        total = sum(weights[i] for i in group)
        axes = range(len(points[0]))
        return tuple(sum(weights[i] * points[i][a] for i in group) / total for a in axes)

    def groups(labels):
        return [[i for i in counted if labels[i] == j] for j in range(k)]

    labels = assign([None] * n)
    rounds = [(tuple(centres), None, labels, loss(labels))]
    while True:
        held, old = list(labels), centres
        centres = [mean(group) if group else None for group in groups(held)]
        for j in [j for j in range(k) if centres[j] is None]:
            largest = max(groups(held), key=len)
            if empty == "zero":
                centres[j] = (Fraction(0),) * len(points[0])
            elif empty == "farthest":
                gaps = [min(square(x, c) for c in centres if c) for x in points]
                centres[j] = points[max(counted, key=gaps.__getitem__)]
            elif empty == "split" and len(largest) > 1:
                order, half = sorted(largest, key=points.__getitem__), -(-len(largest) // 2)
                centres[held[order[0]]], centres[j] = mean(order[:half]), mean(order[half:])
                held = [j if i in order[half:] else z for i, z in enumerate(held)]
            else:
                centres[j] = old[j]
        before, labels = labels, assign(held)
        repeated = any((tuple(centres), labels) == (r[0], r[2]) for r in rounds)
        rounds.append((tuple(centres), loss(held), labels, loss(labels)))
        if labels == before or repeated:
            return rounds


def _ulps(base, count):
    for _ in range(count):
        base = nextafter(base, 1e300)
    return Fraction(base)


VALUE_FAMILIES = [
    [Fraction(v) for v in range(-2, 4)],
    [Fraction(v, 10) for v in range(7)],
    [Fraction(v, 3) for v in range(5)] + [Fraction(1, 7)],
    [1_700_000_000 + Fraction(v, 10) for v in range(12)],
    [_ulps(base, count) for base in (0.1, 0.2, 0.3) for count in range(3)],
    [_ulps(1.7e9, count) for count in range(6)],
    [Fraction(v) for v in (0, 1, 2, 3, 10**10, 10**10 + 1)],
    [Fraction(2**70 * big + v) for big in (0, 1, 2) for v in (0, 1)],
    [Fraction(v * 10**200) for v in range(4)],
    [Fraction(v) + Fraction(e, 10**60) for v in range(3) for e in (0, 1)],
]


@st.composite
def close_calls(draw, most_points=9):
    """Points, centres and weights, full of ties and near ties."""
    values = st.sampled_from(draw(st.sampled_from(VALUE_FAMILIES)))
    point = st.tuples(*[values] * draw(st.sampled_from([1, 1, 2, 2, 3, 6, 17])))
    points = draw(st.lists(point, min_size=1, max_size=most_points))
    centres = draw(st.lists(point | st.sampled_from(points), min_size=1, max_size=5))
    weight = st.sampled_from([1, 0, 2, Fraction(1, 3), Fraction(0.1)])
    weights = st.lists(weight, min_size=len(points), max_size=len(points)).filter(any)
    return points, centres, draw(st.none() | weights)
