"""Runs with no estimate and no random start give the clusters of release 0.1.0. Never write the file anew."""

import json
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import cluster

RELEASED = json.loads((Path(__file__).parents[1] / "data" / "released_runs.json").read_text("utf-8"))


@pytest.mark.parametrize("run", RELEASED["runs"], ids=lambda run: run["algorithm"])
def test_the_labels_are_the_released_ones(run):
    classes = np.arange(len(RELEASED["points"])) % 4
    result = cluster(RELEASED["points"], run["algorithm"], classes=classes, **run["parameters"])
    assert result.labels.tolist() == run["labels"]
