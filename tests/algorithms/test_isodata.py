from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from cluster_gui import cluster
from cluster_gui.data.dataset import Dataset
from tests.algorithms.center_cases import means_of, watch_example
from tests.support import benchmark, blobs, watch


def plain_isodata(points, centers, k, min_size, max_std, merge_distance, max_merges, max_iter):
    for number in range(1, max_iter + 1):
        sizes = np.bincount(cdist(points, centers).argmin(axis=1), minlength=len(centers))
        centers = centers[sizes >= min_size] if sizes.max() >= min_size else centers[:1]
        labels = cdist(points, centers).argmin(axis=1)
        centers, sizes, count = means_of(points, labels), np.bincount(labels), len(centers)
        if number == max_iter:
            break
        distances, halves = np.linalg.norm(points - centers[labels], axis=1), []
        if count <= k / 2 or not (number % 2 == 0 or count >= 2 * k):
            for each in range(count):
                stds = points[labels == each].std(axis=0)
                loose = distances[labels == each].mean() > distances.mean() and sizes[each] > 2 * (
                    min_size + 1
                )
                if stds.max() > max_std and (count <= k / 2 or loose):
                    offset = 0.5 * stds * (stds == stds.max())
                    halves.append(centers[each] - offset)
                    centers[each] += offset
        if halves:
            centers = np.vstack([centers, *halves])
            continue
        gaps, used, gone = cdist(centers, centers), set(), []
        for one, other in sorted(combinations(range(count), 2), key=gaps.__getitem__):
            if gaps[one, other] <= merge_distance and len(gone) < max_merges and not used & {one, other}:
                centers[one] = np.average(centers[[one, other]], axis=0, weights=sizes[[one, other]])
                used |= {one, other}
                gone.append(other)
        centers = np.delete(centers, gone, axis=0)
    return labels, centers


@pytest.mark.parametrize("seed", range(120))
def test_the_plain_rules_give_the_same_answer(seed):
    random = np.random.default_rng(seed)
    points, _ = blobs(150, columns=random.choice([1, 2, 6]), count=5, seed=seed, spread=2)
    settings = {
        "centers": points[: random.integers(1, 14)] + random.normal(0, 2),
        "k": random.integers(1, 9),
        "min_size": random.choice([1, 1, 4, 12, 200]),
        "max_std": random.uniform(0.5, 6),
        "merge_distance": random.uniform(0.5, 25),
        "max_merges": random.integers(5),
        "max_iter": random.integers(1, 15),
    }
    labels, centers = plain_isodata(points, **settings)
    result = cluster(points, "isodata", **settings)
    np.testing.assert_array_equal(result.labels, labels)
    np.testing.assert_allclose(result.centers, centers)


def captions(scenes):
    return " ".join(str(scene.caption) for scene in scenes)


def test_the_eight_point_replay_prints_the_books_split():
    _, scenes = watch_example("eight points, ISODATA")
    assert "Z1 = (3.375, 2.75) has σ = 1.996" in str(scenes[3].caption)
    assert "Z1 = (4.373, 2.75) and Z2 = (2.377, 2.75)" in str(scenes[3].caption)


def test_close_centers_merge_into_their_weighted_mean():
    data = Dataset.of([[0], [0], [0], [4], [20]])
    result, scenes = watch("isodata", data, k=2, centers=[[0], [4], [20]], max_std=9, merge_distance=4)
    assert "Z1 and Z2 are 4 ≤ θC = 4 apart, and merge into (1)" in captions(scenes)
    assert result.labels.tolist() == [0, 0, 0, 0, 1]


def test_a_small_cluster_is_dropped_and_its_points_reassigned():
    data = Dataset.of([[0], [1], [7], [10], [11]])
    result, scenes = watch("isodata", data, centers=[[0], [7], [10]], min_size=2, max_iter=1)
    assert "Z2 (N = 1)" in captions(scenes)
    assert result.labels.tolist() == [0, 0, 1, 1, 1]


@pytest.mark.parametrize("start", [1, 9])
def test_estimated_limits_lead_from_any_start_to_the_wanted_count(start):
    points, classes = blobs(600, seed=3)
    assert adjusted_rand_score(classes, cluster(points, "isodata", k=3, centers=points[:start]).labels) == 1


@pytest.mark.parametrize("name", ["s1", "fifteen_blobs"])
@pytest.mark.parametrize("init", ["kmeans++", "first", "random"])
def test_fifteen_clusters_come_out_as_well_as_by_k_means(name, init):
    points, classes = benchmark(name)
    assert adjusted_rand_score(classes, cluster(points, "isodata", k=15, init=init).labels) > 0.98
