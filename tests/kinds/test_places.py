"""Places are kilometers apart, under every method and across 180 degrees."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.pairwise import haversine_distances

from cluster_gui import UserError, cluster, score, suggest
from cluster_gui.algorithms import all_algorithms
from cluster_gui.analysis.profiles import profile
from cluster_gui.workspace.replay import record

RADIUS = 6371.0088


def towns(spread=0.3, count=20, seed=0):
    """Three, of which the first lies across 180 degrees."""
    centers = np.array([(65, 180), (65, 170), (69, -172)]).repeat(count, axis=0)
    places = centers + np.random.default_rng(seed).normal(0, spread, centers.shape)
    return {"lon": (places[:, 1] + 180) % 360 - 180, "lat": places[:, 0]}


def world(count=60):
    random = np.random.default_rng(1)
    return {"lat": random.uniform(-90, 90, count), "lon": random.uniform(0, 360, count)}


def kilometers(places):
    table = RADIUS * haversine_distances(np.radians(np.column_stack([places["lat"], places["lon"]])))
    return (table + table.T) / 2


@pytest.mark.parametrize("rule", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize("places", [world(), towns(1e-4), world(2200)], ids=["world", "streets", "many"])
def test_heights_are_true_kilometers(rule, places):
    expected = linkage(squareform(kilometers(places), checks=False), rule)[:, 2]
    assert cluster(places, "agglomerative", linkage=rule).tree[:, 2] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "algorithm, parameters",
    [
        ("dbscan", {"eps": 2500, "min_samples": 3}),
        ("dbscan", {"eps": 30_000}),
        ("nearest_neighbor", {"threshold": 7000}),
        ("max_min", {}),
        ("divisive", {"height": 15_000}),
        ("density_peaks", {"cutoff": 3000, "k": 4, "halo": True}),
        ("hdbscan", {"min_cluster_size": 4, "min_samples": 1}),
        ("kmedoids", {"k": 4}),
    ],
)
def test_a_method_finds_what_it_finds_on_the_matrix_of_kilometers(algorithm, parameters):
    on_matrix = cluster(kilometers(world()), algorithm, metric="precomputed", **parameters)
    result = cluster(world(), algorithm, scale="zscore", **parameters)
    assert result.parameters["metric"] == "haversine"
    assert result.labels.tolist() == on_matrix.labels.tolist()
    assert result.tree is None or result.tree[:, 2] == pytest.approx(on_matrix.tree[:, 2])


@pytest.mark.parametrize("kind", all_algorithms(), ids=lambda kind: kind.id())
def test_every_method_keeps_a_town_whole_across_180_degrees(kind):
    classes = np.arange(3).repeat(20)
    known = {"k": 3, "threshold": 200, "eps": 60, "cell_size": 100, "theta": 0.3}
    values = {name: value for name, value in known.items() if name in kind.parameters()}
    result = cluster(towns(0.15), kind.id(), classes=classes, **values)
    assert adjusted_rand_score(classes, result.labels) > 0.9
    assert result.predict([[-179.99, 65], [179.99, 65]]).tolist() == [np.median(result.labels[:20])] * 2
    if result.centers is not None:
        longitude, latitude = result.centers[result.labels[0]]
        assert (abs(longitude), latitude) == pytest.approx((180, 65), abs=0.3)
    replay = record(result)
    assert all(str(replay[step].caption) for step in range(len(replay)))


def test_indices_and_estimates_are_in_kilometers():
    places, labels = world(), np.arange(60) % 3
    expected = silhouette_score(kilometers(places), labels, metric="precomputed")
    assert score(places, labels, "silhouette") == pytest.approx(expected)
    equator = {"lat": [0, 0], "lon": [179.95, -179.95]}
    assert score(equator, [0, 0], "sse") == pytest.approx(2 * 5.55975**2, rel=1e-5)
    assert 5 < cluster(towns(), "dbscan").parameters["eps"] < 200
    assert 30 < cluster(towns(), "nearest_neighbor").parameters["threshold"] < 500
    assert suggest(towns())[0].cluster_count == 3


def test_a_profile_has_the_right_mean_longitude():
    result = cluster(towns(), "agglomerative", k=3)
    longitudes = next(each for each in profile(result).portraits if each.name == "lon")
    assert longitudes.means[:3] % 360 == pytest.approx([180, 170, 188], abs=0.2)


def test_given_centers_and_captions_are_in_degrees():
    places = {"lat": [30.25, 30.26, 39.9, 39.92], "lon": [120.16, 120.17, 116.4, 116.42]}
    result = cluster(places, "kmeans", centers=[[39.9, 116.4], [30.25, 120.16]])
    assert result.centers == pytest.approx(np.array([[39.91, 116.41], [30.255, 120.165]]), abs=1e-5)
    assert "Z1 = (39.9, 116.4), Z2 = (30.25, 120.16)" in str(record(result)[0].caption)
    assert sorted(cluster(places, "kmedoids", k=4).centers[:, 0]) == places["lat"]


def test_the_great_circle_can_be_asked_for_and_left():
    pair = [[0, 179.5], [0, -179.5]]
    assert cluster(pair, "agglomerative", metric="haversine").tree[0, 2] == pytest.approx(111.19508)
    named = dict(zip(["lat", "lon"], np.transpose(pair), strict=True))
    assert cluster(named, "agglomerative", layout="points").tree[0, 2] == pytest.approx(359)
    with pytest.raises(UserError, match="rows are places"):
        cluster(named, "agglomerative", metric="cosine")
    with pytest.raises(UserError, match="needs places"):
        cluster(named, "agglomerative", metric="haversine", layout="points")


def test_manhattan_goes_by_city_blocks():
    corner = {"lat": [60, 60.01], "lon": [10, 10.02]}
    assert cluster(corner, "agglomerative", metric="manhattan").tree[0, 2] == pytest.approx(2.2239, rel=1e-3)
