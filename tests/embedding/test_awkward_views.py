"""Every kind of axes on tables that give them little to show."""

import numpy as np
import pandas as pd
import pytest

from cluster_gui.charts.images import png
from cluster_gui.charts.paper import ImageSettings, paper_for
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.data.projection import EmbeddedAxis
from cluster_gui.files.memory import as_table
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document, Turn, View
from tests.support import blobs

POINTS = blobs(12, 3)[0]
TABLES = {
    "one row": POINTS[:1],
    "equal rows": np.ones((6, 3)),
    "a line": POINTS[:, :1] * [1, 2, 0],
    "a gap": np.vstack([POINTS, [1, np.nan, 1]]),
    "extreme units": POINTS * [1e-90, 1, 1e90] + [0, 1e15, 0],
    "categories": pd.DataFrame(POINTS, columns=["V1", "V2", "V3"]).assign(kind=list("abc") * 4),
}
VIEWS = [
    View(directions=True),
    View(z=3, directions=True, turn=Turn(90, 0)),
    View("V1", "V2", z="V3", turn=Turn(0, -90)),
    View(EmbeddedAxis("tsne", 1), "V2", z=EmbeddedAxis("umap", 3)),
    View(z=EmbeddedAxis("mds", 3)),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TABLES)
def test_every_clustered_row_is_in_view(qapp, name):
    given = TABLES[name]
    document = Document(as_table(given, list(given) if name == "categories" else None))
    clustering = cluster_document(document)
    for view in VIEWS:
        figure = scatter_figure(document, clustering, view)
        left, right, bottom, top = figure.bounds
        inside = (figure.x > left) & (figure.x < right) & (figure.y > bottom) & (figure.y < top)
        np.testing.assert_array_equal(np.flatnonzero(inside), clustering.result.rows)
        assert png(figure, paper_for(figure, ImageSettings(size=(300, 200))))
