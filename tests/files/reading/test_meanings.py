"""Small files whose meaning is easy to get wrong, against the right reading of each."""

import json
from pathlib import Path

import pytest

from cluster_gui import UserError, cluster, read_table
from cluster_gui.core.table import Role
from cluster_gui.files.reading import describe
from tests.files.reading.helpers import notes

FOLDER = Path(__file__).parents[2] / "data" / "meanings"
READINGS = json.loads((FOLDER / "readings.json").read_text("utf-8"))


@pytest.mark.parametrize("reading", READINGS, ids=lambda reading: reading["file"])
def test_file_means_what_is_recorded(reading):
    path = FOLDER / reading["file"]
    if reading.get("refused"):
        with pytest.raises(UserError):
            read_table(path)
        return
    table = read_table(path)
    assert len(table) == reading["rows"]
    assert describe(table)["layout"] == reading.get("layout", "points")
    if "single_linkage_heights" in reading:
        heights = cluster(table, "agglomerative", linkage="single").tree[:, 2]
        assert heights.tolist() == pytest.approx(reading["single_linkage_heights"])
        return
    found = [column for column in describe(table)["columns"] if column["role"] == "feature"]
    expected = reading.get("features") or reading["includes"]
    if "includes" in reading:
        found = [column for column in found if column["name"] in [each["name"] for each in expected]]
    assert len(found) == len(expected)
    for column, recorded in zip(found, expected, strict=True):
        assert recorded["name"] in (None, column["name"])
        assert (column["missing"], column["mean"]) == (recorded["missing"], pytest.approx(recorded["mean"]))
    assert reading.get("note_names", "") in notes(table)
    if "classes" in reading:
        (known,) = table.having(Role.CLASS)
        assert [known.cell(row) for row in range(len(table))] == reading["classes"]
