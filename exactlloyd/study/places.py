"""The distinct points that count, which is all that an optimum depends on."""

from exactlloyd.core.points import Points, Row


def merged_places(points: Points, weights: Points | None) -> dict[Row, int]:
    """Each distinct row of positive weight, with its total weight on the weights' grid."""
    masses = [(1,)] * points.n if weights is None else weights.rows
    places: dict[Row, int] = {}
    for row, (w,) in zip(points.rows, masses, strict=True):
        if w:
            places[row] = places.get(row, 0) + w
    return places
