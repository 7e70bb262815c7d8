"""Small jobs that between them call every kernel, in the order in which a new user is likely to need them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.analysis.aids import parameter_curves
from cluster_gui.analysis.profiles import profile
from cluster_gui.analysis.remoteness import remoteness
from cluster_gui.analysis.schedule import schedule
from cluster_gui.analysis.scores import Scorer, score_result
from cluster_gui.analysis.suggestions import suggestions
from cluster_gui.core.parameters import Choice, Purpose
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.embedding import EMBEDDINGS
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.drawing import raster, tree_layout
from cluster_gui.kernels.drawing.strands import paint_strands
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.driver import run
from cluster_gui.workspace.document import DEFAULT_ALGORITHM
from cluster_gui.workspace.replay import record

# Paths that only much data or many clusters take: algorithm, rows, columns and parameters.
_LARGE_RUNS: list[tuple[str, int, int, dict[str, object]]] = [
    ("kmeans", 30_000, 2, {"k": 16}),
    ("isodata", 3000, 32, {"k": 3}),
    ("kmeans", 3000, 40, {"k": 3}),
    ("kmeans", 3000, 2, {"k": 600, "n_init": 1}),
    ("agglomerative", 3000, 2, {}),
    ("agglomerative", 3000, 2, {"linkage": "average"}),
    ("agglomerative", 3000, 2, {"linkage": "complete"}),
    ("agglomerative", 1500, 16, {"linkage": "average"}),
    ("one_pass", 3000, 2, {"threshold": 0.05}),
    ("nearest_neighbor", 3000, 2, {"threshold": 0.05}),
    ("max_min", 3000, 2, {"theta": 0.002}),
    ("cure", 3000, 2, {}),
    ("dbscan", 3000, 2, {}),
    ("density_peaks", 30_000, 2, {"halo": True}),
    ("optics", 100, 2, {"xi": 0.05}),
    ("birch", 100, 2, {"branching": 2}),
    ("mean_shift", 3000, 2, {}),
    ("spectral", 3000, 2, {"k": 8}),
]


def rehearse() -> None:
    small, first = _blobs(40, 2), find_algorithm(DEFAULT_ALGORITHM)()
    result = run(first, small)
    _draw_points()
    paint_strands(np.arange(2.0), np.eye(2), np.ones((2, 4)), 1.0, raster.Viewport(0.0, 1.0, 4.0, 4.0, 4, 4))
    score_result(result)
    profile(result)
    remoteness(result)
    parameter_curves(result)
    for kind in all_algorithms():
        result = run(kind(), small)
        record(result)
        result.explain(0)
        result.curves()
        result.place(small.points)
        if result.tree is not None:
            tree_layout.shared_labels(tree_layout.lay_out(result.tree).children, result.labels)
            schedule(result)
    for algorithm, rows, columns, parameters in _LARGE_RUNS:
        result = run(find_algorithm(algorithm)().with_values(**parameters), _blobs(rows, columns))
    Scorer.of(result, budget=1e5).every_silhouette()
    score_result(run(find_algorithm("agglomerative")(), _blobs(1500, 32)))  # By matrix products.
    for variant in _variants():
        run(variant, small)
    suggestions(small)
    rehearse_opening()
    for embedding in EMBEDDINGS.values():
        embedding().places(small.geometry, 2)
    _draw_deep_points()
    _measure_pairwise(small)


def rehearse_opening() -> None:
    _draw_points()
    suggestions(_blobs(300, 10))


def _measure_pairwise(data: Dataset) -> None:
    for kind in all_algorithms():
        if kind.about.needs is Need.DISSIMILARITIES:
            score_result(run(kind().with_value_for(Purpose.DISTANCE, "canberra"), data))
    run(find_algorithm("density_peaks")().with_values(metric="dtw", halo=True), data)
    run(find_algorithm("kmedoids")().with_values(metric="hamming"), data)


def _variants() -> Iterator[Algorithm]:
    """Every choice but the distance, which is a number to the kernels."""
    for kind in all_algorithms():
        for name, parameter in kind.parameters().items():
            if isinstance(parameter, Choice) and parameter.purpose is not Purpose.DISTANCE:
                yield from (kind().with_values(**{name: option}) for option in parameter.options)


def _blobs(rows: int, columns: int) -> Dataset:
    classes = np.arange(rows) % 3
    means = 6.0 * (classes[:, None] + 1)  # So far from zero that all values are positive.
    points = np.random.default_rng(0).normal(means, size=(rows, columns))
    return replace(Dataset.of(points), classes=classes, class_names=("a", "b", "c"))


def _draw_points() -> None:
    places, colors = np.zeros(2), np.zeros(256, np.int64)
    codes, viewport = np.zeros(2, np.uint8), raster.Viewport(0.0, 0.0, 1.0, 1.0, 2, 2)
    cells = raster.count_points(places, places, codes, viewport)
    raster.merge_counts(cells, cells)
    raster.paint_rules(
        places, places, places, colors, 1, raster.paint_points(cells, colors, 2.0, shaded=True)
    )


def _draw_deep_points() -> None:
    places, viewport = np.zeros(2), raster.Viewport(0.0, 0.0, 1.0, 1.0, 2, 2)
    cells, far_first = raster.count_deep_points(places, places, places, np.zeros(2, np.uint8), viewport)
    raster.paint_points(cells, np.zeros(256, np.int64), 2.0, True, far_first)
    raster.merge_deep(cells, cells)
