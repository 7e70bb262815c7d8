"""AGNES, DIANA and PAM against R's cluster package, on points of our own: see data/r_cluster.R."""

import json
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import cluster, score
from tests.support import groups

ANSWERS = json.loads((Path(__file__).parents[1] / "data" / "r_cluster.json").read_text("utf-8"))


@pytest.mark.parametrize("run", ANSWERS["runs"], ids=lambda run: run["algorithm"])
def test_rs_answer_is_reproduced(run):
    result = cluster(ANSWERS["points"], run["algorithm"], **run["parameters"])
    assert sorted(groups(result.labels)) == sorted(groups(np.array(run["labels"]) - 1))
    if "heights" in run:
        np.testing.assert_allclose(result.tree[:, 2], run["heights"], atol=1e-8)
    else:
        width = score(ANSWERS["points"], result.labels, "silhouette", metric=run["parameters"]["metric"])
        assert width == pytest.approx(run["silhouette"])
