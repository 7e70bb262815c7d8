"""The tree of the variables."""

from dataclasses import replace

import numpy as np

from cluster_gui.analysis.variables import VariableTree, cluster_variables
from cluster_gui.charts.dendrogram import TreeFigure, merge_codes, tree_figure
from cluster_gui.charts.figure import Axis, Handle
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.drawing.tree_layout import lay_out


def variable_figure(variables: VariableTree, height: float) -> TreeFigure:
    """For workers."""
    layout, groups = lay_out(variables.tree), variables.groups(height)
    count = int(groups.max()) + 1
    cut = Handle(Text("{count} {count:group|groups}", count=count), y=height, y_parameter="height")
    codes = merge_codes(layout, groups, np.arange(count))
    figure = tree_figure(
        layout, codes, variables.features.__getitem__, cut=cut, sideways=True, subject=variables.features
    )
    axis = Axis(Text("Distance: 1 − r") if variables.signed else Text("Distance: 1 − |r|"), fixed=True)
    bounds = figure.bounds._replace(right=max(figure.bounds.right, 1.0))
    return replace(figure, name=Text("Clustering of variables"), x_axis=axis, bounds=bounds)


def variable_chart(data: Dataset) -> TreeFigure | None:
    """On the usual settings; None if the features are too few or too many."""
    try:
        variables = cluster_variables(data)
    except UserError:
        return None
    return variable_figure(variables, variables.natural_height)
