"""Seeded points: the usual blobs, and the shapes on which a fast method tends to fall off a cliff."""

import math

import numpy as np

BLOBS = 16


def labeled_blobs(rows, columns):
    """Gaussian blobs with 5% uniform noise, shuffled, and the blob of each row."""
    random = np.random.default_rng(0)
    centers, deviations = random.uniform(0, 100, (BLOBS, columns)), random.uniform(1, 4, (BLOBS, 1))
    classes = random.integers(BLOBS, size=rows)
    points = random.normal(centers[classes], deviations[classes])
    noise = np.flatnonzero(random.random(rows) < 0.05)
    points[noise] = random.uniform(0, 100, (len(noise), columns))
    return points, classes


def blobs(rows, columns):
    return labeled_blobs(rows, columns)[0]


def labeled_flat_clusters(rows, columns, clusters=30, dimensions=12):
    """Overlapping clusters that each vary in a few directions of their own, plus noise, as digits do."""
    random = np.random.default_rng(2)
    classes = random.choice(clusters, rows, p=random.dirichlet(np.full(clusters, 5.0)))
    points = random.normal(0, 0.3, (rows, columns))
    for cluster in range(clusters):
        members = np.flatnonzero(classes == cluster)
        directions = random.normal(0, dimensions**-0.5, (dimensions, columns))
        center = random.normal(0, 0.5, columns)
        points[members] += center + random.normal(size=(len(members), dimensions)) @ directions
    return points, classes


def flat_clusters(rows, columns, clusters=30, dimensions=12):
    return labeled_flat_clusters(rows, columns, clusters, dimensions)[0]


def thick_clusters(rows, columns):
    """Fewer clusters than `flat_clusters`, of four times as many true dimensions."""
    return flat_clusters(rows, columns, clusters=10, dimensions=48)


def stretched_blobs(rows, columns):
    """Overlapping blobs of uneven size, each stretched along axes of its own."""
    random = np.random.default_rng(3)
    classes = random.choice(BLOBS, rows, p=random.dirichlet(np.ones(BLOBS)))
    points = random.normal(size=(rows, columns))
    for blob in range(BLOBS):
        axes = np.linalg.qr(random.normal(size=(columns, columns)))[0]
        deviations = np.exp(random.uniform(0, np.log(15), (columns, 1)))
        points[classes == blob] = points[classes == blob] @ (deviations * axes) + random.uniform(
            20, 80, columns
        )
    return points


def photo(rows, columns):
    """The pixels of a made-up photo: smooth patches of color under uneven light, with a sensor's noise."""
    from PIL import Image

    random = np.random.default_rng(4)
    side = math.isqrt(rows - 1) + 1

    def smooth(cells, low, high):
        coarse = Image.fromarray(random.uniform(low, high, (cells, cells)).astype(np.float32))
        return np.asarray(coarse.resize((side, side), Image.Resampling.BICUBIC)).ravel()[:rows]

    light = smooth(40, 0.2, 1.0)
    channels = [light * smooth(8, 90, 255) + random.normal(0, 2, rows) for _ in range(columns)]
    return np.column_stack(channels).round().clip(0, 255)


def shaped(shape, rows, columns):
    points, classes = labeled_blobs(rows, columns)
    match shape:
        case "uniform":
            points = np.random.default_rng(1).uniform(0, 100, points.shape)
        case "duplicates":
            points = points[np.arange(rows) % 50]
        case "equal":
            points[:] = 7.0
        case "outlier":
            points[rows // 2] = 1e9
        case "sorted":
            order = np.argsort(points[:, 0])
            points, classes = points[order], classes[order]
    return points, classes


AWKWARD_SHAPES = ("uniform", "duplicates", "equal", "outlier", "sorted")


def size_name(rows, columns):
    """Such as 200k x 16."""
    unit, suffix = next(each for each in [(10**6, "M"), (1000, "k"), (1, "")] if rows % each[0] == 0)
    return f"{rows // unit:,}{suffix} x {columns}"
