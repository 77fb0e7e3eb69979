def k_means_centroid_update(points, assignments, k):
    sums = [[0.0] * len(points[0]) for _ in range(k)]
    for point, label in zip(points, assignments, strict=True):
        sums[label] = [s + x for s, x in zip(sums[label], point, strict=True)]
    return [[s / assignments.count(j) for s in sums[j]] for j in range(k)]
