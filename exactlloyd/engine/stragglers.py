"""The points that lie farthest from the centres of their own clusters."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from math import lcm

from exactlloyd.core.distances import gaps
from exactlloyd.core.points import Centre
from exactlloyd.engine.clusters import Clusters
from exactlloyd.engine.plain import PlainClusters


def stragglers(clusters: Clusters, centres: Sequence[Centre], count: int) -> list[tuple[int, int]]:
    """The `count` farthest points of positive weight, with their labels; the lowest on a tie.

    There are none if every point lies on its centre.
    """
    common, ranked = lcm(*[q for _, q in centres]), list[tuple[int, int, int]]()
    for j, members in enumerate(_candidates(clusters, centres, count)):
        place, q = centres[j]
        rows, scaled = clusters.points.rows_at(members), tuple(v * common // q for v in place)
        lengths = gaps(rows, scaled, clusters.distance, common)
        ranked += [(-length, i, j) for length, i in zip(lengths, members, strict=True)]
    ranked = nsmallest(count, ranked)
    return [(i, j) for _, i, j in ranked] if ranked[0][0] else []


def _candidates(clusters: Clusters, centres: Sequence[Centre], count: int) -> Iterator[list[int]]:
    """For each cluster, members among which its `count` farthest certainly are."""
    groups = map(clusters.members, range(clusters.k))
    if isinstance(clusters, PlainClusters) or clusters.points.planes is None:
        yield from groups
        return
    import numpy as np

    from exactlloyd.fast.filter import Images

    images = Images(clusters.points.planes, centres, clusters.distance == "manhattan")
    for members, centre in zip(groups, centres, strict=True):
        if len(members) <= count:
            yield members
        else:
            indices = np.array(members)
            low, high = images.tighten(images.no_bounds(), [centre])[:, indices]
            yield indices[high >= np.partition(low, -count)[-count]].tolist()
