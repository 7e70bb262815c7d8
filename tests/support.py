"""Data and helpers that several test modules use."""

import copy
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import read_table
from cluster_gui.algorithms import find_algorithm
from cluster_gui.core.resources import RESOURCES
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.methods.driver import run
from tests.likenesses import MADE

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"

SCIPY_METRICS = ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "correlation", "mahalanobis"]
SCIPY_METRICS += ["sqeuclidean", "canberra", "braycurtis"]


def shared_file(name):
    """A file of other people's public data, which is not part of the project; skips the test without it."""
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is not available")
    return SHARED / name


def benchmark(name):
    """Points and true classes, of which 0 is noise: a set of our own making, a sample, or a public set."""
    if name in MADE:
        points, classes = MADE[name](np.random.default_rng(0))
        return points, classes + 1
    if (RESOURCES / "samples" / f"{name}.csv").exists():
        data = prepare(read_table(RESOURCES / "samples" / f"{name}.csv"), Preparation())
        return data.points, data.classes + 1
    values = np.loadtxt(shared_file(f"benchmarks/{name}.csv"), delimiter=",", skiprows=1)
    return values[:, :-1], values[:, -1].astype(int)


def blobs(rows, columns=2, count=3, seed=0, spread=1.0):
    random = np.random.default_rng(seed)
    classes = random.integers(count, size=rows)
    return random.uniform(0, 40, (count, columns))[classes] + random.normal(
        0, spread, (rows, columns)
    ), classes


def groups(labels):
    """The clusters as lists of rows counted from 1, in the order of their labels."""
    labels = np.asarray(labels)
    return [(np.flatnonzero(labels == label) + 1).tolist() for label in range(labels.max() + 1)]


def watch(algorithm_id, data, **parameters):
    """The result, and a copy of every scene on the way to it."""
    scenes = []
    algorithm = find_algorithm(algorithm_id)(**parameters)
    result = run(algorithm, data, watch=lambda step: scenes.append(copy.deepcopy(step.scene())))
    return result, scenes + [scene() for scene in result.closing_scenes()]
