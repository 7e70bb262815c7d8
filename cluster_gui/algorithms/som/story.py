"""How the replay shows the net unfolding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.algorithms.som.kernels import Net, net_edges
from cluster_gui.core.arrays import NOISE, Floats, Ints, sample_rows
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.methods.captions import START_PHASE
from cluster_gui.methods.center_scenes import center_table
from cluster_gui.methods.steps import Objective, Scene, unread

_START, _PULL, _SHRINK = range(3)
_MEASURED_ROWS = 2000  # The mean distance to the nearest unit is taken over a sample of this many.
UNIT = Text("Map unit")


def net_marks(units: Floats, rows: int, cols: int, labels: Ints) -> list[Mark]:
    these, those = net_edges(rows, cols)
    if len(these) > MOST_MARKS:
        return []
    colors = np.where(labels[these] == labels[those], labels[these], NOISE)
    return [Links(units[these], units[those], colors, dashed=False), Symbols(units, labels, "diamond", UNIT)]


def _scene(
    data: Dataset, net: Net, title: Text, caption: Text, line: int, extra: Sequence[Mark] = ()
) -> Scene:
    marks = net_marks(net.units, net.rows, net.cols, np.full(net.rows * net.cols, NOISE))
    table = center_table(data, net.units, letter="W")
    _, distances = nearest_centers(data.points[sample_rows(len(data), _MEASURED_ROWS)], net.units)
    return Scene(
        title,
        caption,
        unread(data),
        line,
        [*marks, *extra],
        table and replace(table, title=Text("Weights of the units")),
        phase=START_PHASE if line == _START else Text("Training"),
        criterion=Objective(Text("Quantization error"), float(distances.mean())),
    )


def knot_scene(data: Dataset, net: Net) -> Scene:
    caption = Text(
        "A net of {rows} × {cols} units starts as a knot amid the points.", rows=net.rows, cols=net.cols
    )
    return _scene(data, net, Text("Start the net"), caption, _START)


def training_scene(data: Dataset, net: Net, start: int) -> Scene:
    [rate], [width] = net.schedule(np.array([net.done - 1]))
    if net.done - start > 1:
        title = Text("Step {done} of {total}", done=net.done, total=net.total)
        caption = Text(
            "The rate has fallen to {rate}, and the neighborhood to a width of {width}.",
            rate=rate,
            width=width,
        )
        return _scene(data, net, title, caption, _SHRINK)
    caption = Text(
        "W{winner} is nearest to {point}, and moves {rate} of the way to it. "
        "A unit g steps away on the net moves exp(−g² / (2 × {width}²)) times that share.",
        winner=net.last_winner + 1,
        point=data.name(net.last_point),
        rate=rate,
        width=width,
    )
    point = data.points[[net.last_point]]
    extra: list[Mark] = [Links(net.units[[net.last_winner]], point, np.array([NOISE])), Highlight(point)]
    return _scene(data, net, Text("Show {point}", point=data.located(net.last_point)), caption, _PULL, extra)
