"""Textbook examples with their published answers, and small inputs that break clustering tools."""

import json
from pathlib import Path

import numpy as np
import pytest

from cluster_gui import UserError, cluster
from cluster_gui.core.resources import RESOURCES
from tests.support import groups

DATA = Path(__file__).parents[1] / "data"
FILES = [RESOURCES / "samples" / "textbook.json", DATA / "hard_cases.json", DATA / "distance_exercises.json"]
CASES = [case for path in FILES for case in json.loads(path.read_text("utf-8")) if "algorithm" in case]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['algorithm']}: {case['name']}")
def test_case(case):
    def solve():
        return cluster(case["points"], case["algorithm"], classes=case.get("classes"), **case["parameters"])

    if case.get("refused"):
        with pytest.raises(UserError):
            solve()
        return
    result = solve()
    assert case.keys() & {"groups", "centers", "heights", "count"}
    if "groups" in case:
        assert sorted(groups(result.labels)) == sorted(case["groups"])
        assert (np.flatnonzero(result.labels == -1) + 1).tolist() == case.get("noise", [])
    if "centers" in case:
        np.testing.assert_allclose(result.centers, case["centers"], atol=1e-6)
    if "heights" in case:
        np.testing.assert_allclose(result.tree[:, 2], case["heights"], atol=1e-6)
    if "count" in case:
        assert result.cluster_count == case["count"]
