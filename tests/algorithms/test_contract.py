"""What every algorithm, present and future, must do."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from cluster_gui import UserError, cluster
from cluster_gui.algorithms import algorithm_ids, find_algorithm
from cluster_gui.core.arrays import UNREAD
from cluster_gui.core.errors import Cancelled
from cluster_gui.core.progress import Monitor, monitored
from cluster_gui.core.text import LANGUAGES, speaking
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.distances import DISTANCES
from cluster_gui.kernels import parallel
from cluster_gui.methods.driver import run
from cluster_gui.workspace.replay import record
from tests.support import blobs, watch

pytestmark = pytest.mark.parametrize("name", algorithm_ids())

SEQUENTIAL = {"bfr", "nearest_neighbor", "one_pass", "ordered"}  # They read the rows in order, on one thread.
QUADRATIC = {"affinity_propagation", "ordered"}
POINTS, CLASSES = blobs(90, seed=3)
POINTS = np.round(POINTS * 2**16) / 2**16  # So that an offset of 1.7e9 rounds nothing away.


def dataset(points=POINTS, classes=CLASSES, **changes):
    return replace(Dataset.of(points), classes=classes, class_names=("a", "b", "c"), **changes)


def solve(name, points=POINTS, **parameters):
    return cluster(points, name, classes=CLASSES[np.arange(len(points)) % len(CLASSES)], **parameters)


def assert_well_formed(result, rows):
    assert result.labels.shape == (rows,)
    assert result.labels.dtype == np.int64
    assert set(result.labels) - {-1} == set(range(result.cluster_count))
    if result.centers is not None:
        assert len(result.centers) == result.cluster_count
        assert np.isfinite(result.centers).all()
    if result.memberships is not None:
        assert result.memberships.shape == (rows, result.cluster_count)
        np.testing.assert_allclose(result.memberships.sum(axis=1), 1)


def test_the_first_click_finds_plain_blobs(name):
    from sklearn.metrics import adjusted_rand_score

    points, classes = blobs(300, seed=3)
    if name == "max_min":  # By its definition, the default joins blobs nearer than half the data's span.
        points = blobs(300, count=1)[0] + np.array([[0, 0], [20, 0], [10, 17]])[classes]
    if name == "ordered":  # Its clusters are runs of rows.
        points, classes = points[np.argsort(classes)], np.sort(classes)
    result = cluster(points, name, classes=classes)
    assert_well_formed(result, 300)
    assert adjusted_rand_score(classes, result.labels) > 0.8


def test_the_model_is_as_declared(name):
    model = solve(name).model
    assert type(model) is find_algorithm(name).model_type()
    assert model.is_sound()


def test_a_shuffled_reading_is_reported_in_the_tables_order(name):
    order = np.random.default_rng(1).permutation(len(POINTS))
    result, moved = solve(name, row_order=1), cluster(POINTS[order], name, classes=CLASSES[order])
    np.testing.assert_array_equal(result.rows, np.arange(len(POINTS)))
    np.testing.assert_array_equal(result.labels[order], moved.labels)
    np.testing.assert_array_equal(record(result)[-2].labels[order], record(moved)[-2].labels)
    assert "x8" in str(result.explain(7))
    if result.memberships is not None:
        np.testing.assert_allclose(result.memberships[order], moved.memberships)
    if result.tree is not None:
        np.testing.assert_allclose(
            squareform(cophenet(result.tree))[np.ix_(order, order)], squareform(cophenet(moved.tree))
        )


def test_the_clusters_of_a_random_start_are_numbered_by_size(name):
    points = (
        np.repeat([[0, 0], [30, 0], [0, 30], [30, 30]], [20, 50, 30, 40], axis=0) + blobs(140, count=1)[0]
    )
    if not find_algorithm(name)().starts_at_random(Dataset.of(points)):
        pytest.skip("has no random start")
    single = {"n_init": 1} if "n_init" in find_algorithm(name).parameters() else {}
    for seed in range(4):
        result = cluster(points, name, k=4, seed=seed, **single)
        assert result.sizes.tolist() == [50, 40, 30, 20]
        np.testing.assert_array_equal(result.predict(points), result.labels)
        np.testing.assert_array_equal(record(result)[-2].labels, result.labels)


def test_reported_parameters_repeat_the_result(name):
    result = solve(name)
    np.testing.assert_array_equal(solve(name, **result.parameters).labels, result.labels)


@pytest.mark.parametrize("moved", [POINTS + np.array([1.7e9, 0]), POINTS * 1e-9], ids=["offset", "tiny"])
def test_units_do_not_matter(name, moved):
    np.testing.assert_array_equal(solve(name, moved).labels, solve(name).labels)


AWKWARD = {
    "duplicates": np.repeat(POINTS[:6], 10, axis=0),
    "constant column": np.column_stack([POINTS, np.full(90, 0.1)]),
    "single column": POINTS[:, :1],
    "far outlier": np.vstack([POINTS, [1e12, -1e12]]),
    "many columns": blobs(70, columns=40)[0],
}
DEGENERATE = {
    "one point": POINTS[:1],
    "two points": POINTS[:2],
    "equal": np.full((12, 2), 0.1),
    "wide": blobs(4, 9)[0],
}


@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_data_gives_a_result(name, shape):
    assert_well_formed(solve(name, AWKWARD[shape]), len(AWKWARD[shape]))


@pytest.mark.parametrize("shape", DEGENERATE)
def test_degenerate_data_gives_a_result_or_a_reason(name, shape):
    try:
        result = solve(name, DEGENERATE[shape])
    except UserError:
        return
    assert_well_formed(result, len(DEGENERATE[shape]))
    assert shape != "equal" or len(set(result.labels)) == 1


def test_fewer_distinct_points_than_k_gives_fewer_clusters_and_a_note(name):
    if "k" not in find_algorithm(name).parameters():
        pytest.skip("has no k")
    result = solve(name, np.repeat([[0.0, 1], [5, 7]], 6, axis=0), k=3)
    assert result.cluster_count == 2
    assert result.notes


def test_every_distance_works(name):
    kind = find_algorithm(name)
    if "metric" not in kind.parameters():
        pytest.skip("has no metric")
    for metric, distance in DISTANCES.items():
        if distance.offers >= kind.about.needs and not distance.is_given:
            points, _ = blobs(60, 2 if metric == "haversine" else 4)
            assert_well_formed(solve(name, points, metric=metric, p=3), 60)


def test_the_points_are_left_untouched(name):
    data = dataset(POINTS.copy())
    run(find_algorithm(name)(), data)
    np.testing.assert_array_equal(data.points, POINTS)


@pytest.mark.parametrize("batch", [1, 7, 1000])
def test_neither_watching_nor_batch_size_changes_the_result(name, batch):
    np.testing.assert_array_equal(watch(name, dataset(batch=batch))[0].labels, solve(name).labels)


def test_the_number_of_threads_does_not_change_the_result(name, monkeypatch):
    """Bit for bit, on as many rows as it takes for the algorithm to share its work."""

    def run_on(threads, points):
        with ThreadPoolExecutor(threads) as pool:
            monkeypatch.setattr(parallel, "THREADS", threads)
            monkeypatch.setattr(parallel, "_pool", counted := Mock(wraps=pool))
            model = run(algorithm, dataset(points, np.arange(len(points)) % 3)).model
        return [getattr(model, array).tobytes() for array in model.arrays()], counted.submit.call_count

    algorithm = find_algorithm(name)()
    for rows in (600,) if name in QUADRATIC else (3000, 9000, 30_000, 120_000):
        points, _ = blobs(rows, 5, seed=5, spread=3)
        shared, handed_over = run_on(4, points)
        if handed_over:
            break
    assert handed_over or name in SEQUENTIAL
    assert run_on(1, points) == (shared, 0)


@pytest.mark.parametrize("rows", [25, 700])
def test_every_step_can_be_shown_in_each_language(name, rows):
    result, scenes = watch(name, dataset(*blobs(rows, seed=3)))
    assert scenes
    for scene in scenes:
        assert scene.labels.shape == (rows,)
        assert scene.labels.min() >= UNREAD
        assert 0 <= scene.line < len(result.algorithm.about.pseudocode)
        if scene.table:
            assert scene.table.values.shape == (len(scene.table.row_names), len(scene.table.column_names))
        for language in LANGUAGES:
            with speaking(language):
                assert str(scene.title)
                assert str(scene.caption)


def test_every_point_can_be_explained(name):
    result = solve(name)
    for point in range(len(POINTS)):
        assert f"x{point + 1}" in str(result.explain(point))


def test_new_rows_beside_old_ones_join_their_clusters(name):
    result = solve(name)
    assigned = result.predict(POINTS + 1e-7)
    assert (assigned == result.labels).mean() > 0.9


def test_progress_rises(name):
    fractions = []
    run(find_algorithm(name)(), dataset(), watch=lambda step: fractions.append(step.progress))
    assert fractions == sorted(fractions)
    assert 0 <= fractions[0] <= fractions[-1] <= 1


def test_cancel_stops_the_algorithm_before_its_next_step(name):
    monitor, steps = Monitor(), []

    def cancel(step):
        monitor.cancelled = True
        steps.append(step)

    with pytest.raises(Cancelled), monitored(monitor):
        run(find_algorithm(name)(), dataset(), watch=cancel)
    assert len(steps) == 1


def test_cost_grows_with_the_rows(name):
    small, large = (find_algorithm(name)().cost(rows, 2) for rows in (100, 1_000_000))
    assert small.seconds < 1
    assert small.seconds <= large.seconds
    assert small.memory <= large.memory


def test_no_step_depends_on_a_late_parameter(name):
    late = [key for key, parameter in find_algorithm(name).parameters().items() if parameter.late]
    if "k" not in late:
        pytest.skip("has no late k")
    first, second = (solve(name, POINTS[:25], k=k) for k in (2, 4))
    reused, fresh = record(first).ending_in(second), record(second)
    assert [str(scene.caption) for scene in reused] == [str(scene.caption) for scene in fresh]
