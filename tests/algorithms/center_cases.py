"""Inputs and measures that the tests of the methods with centers share."""

import json

import numpy as np
from scipy.spatial.distance import cdist

from cluster_gui.core.resources import RESOURCES
from cluster_gui.data.dataset import Dataset
from tests.support import watch


def watch_example(name):
    examples = json.loads((RESOURCES / "samples" / "textbook.json").read_text("utf-8"))
    [case] = [case for case in examples if case["name"] == name]
    return watch(case["algorithm"], Dataset.of(case["points"]), **case["parameters"])


def finds_every_cluster(centers, points, classes):
    """Whether each true mean is the nearest to exactly one center."""
    means = np.array([points[classes == each].mean(axis=0) for each in np.unique(classes)])
    return sorted(cdist(centers, means).argmin(axis=1)) == list(range(len(means)))


def means_of(points, labels):
    return np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
