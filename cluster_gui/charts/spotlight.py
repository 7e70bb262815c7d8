"""Scatter plots in which some points stand out: those that move, or on which two runs disagree."""

from dataclasses import replace

import numpy as np

from cluster_gui.analysis.stability import check_stability
from cluster_gui.charts.scatter import Scatter, scatter_figure
from cluster_gui.core.arrays import Ints
from cluster_gui.core.marks import Highlight
from cluster_gui.core.text import Text
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document, View

_MOST_RINGS = 30


def spotlight(document: Document, clustering: Clustering, view: View, rows: Ints, name: Text) -> Scatter:
    """For workers. The clustering may have been prepared otherwise than `document`, which gives the axes."""
    figure = scatter_figure(document, clustering, View(view.x, view.y), selection=rows)
    return replace(figure, name=name, marks=())


def stability_figure(clustering: Clustering, view: View) -> Scatter:
    result, restless = clustering.result, check_stability(clustering.result).restless
    figure = spotlight(
        clustering.document, clustering, view, np.sort(result.rows[restless]), Text("Points that move")
    )
    ringed = restless.sum() <= _MOST_RINGS and figure.plane.weights is not None
    return replace(figure, marks=[Highlight(result.data.points[restless])]) if ringed else figure
