"""How the replay shows Fisher's partition: the two tables, and the way back through them."""

import numpy as np

from cluster_gui.algorithms.ordered.kernels import Segmentation, segment_labels, squared_error
from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.steps import Scene, StepTable, unread

_DIAMETERS, _LOSSES, _CUT = range(3)


def chain(data: Dataset, labels: Ints) -> list[Mark]:
    """A line through the rows in their order, gray between segments. On one axis it would cover itself."""
    if not 1 < len(data) <= MOST_MARKS or len(data.axes) == 1:
        return []
    colors = np.where(labels[1:] == labels[:-1], labels[1:].clip(NOISE), NOISE)
    return [Links(data.points[:-1], data.points[1:], colors, dashed=False)]


def diameters_scene(data: Dataset) -> Scene:
    table, labels = None, unread(data)
    if len(data) <= TABLE_ROWS:
        values = np.full((len(data), len(data)), np.nan)
        for end, start in zip(*np.tril_indices(len(data)), strict=True):
            values[end, start] = squared_error(data.points[start : end + 1])
        table = StepTable(Text("Diameter from the column to the row"), data.names(), data.names(), values)
    caption = Text(
        "The diameter D(i, j) is the squared error of rows i to j about their mean. "
        "All rows together have {diameter}.",
        diameter=squared_error(data.points),
    )
    return Scene(
        Text("Diameters"), caption, labels, _DIAMETERS, chain(data, labels), table, phase=Text("Diameters")
    )


def losses_scene(data: Dataset, run: Segmentation, stop: int) -> Scene:
    """The best division of the rows read so far, in as many segments as the table has."""
    end, layer = stop - 1, min(len(run.losses), stop) - 1
    start, labels = int(run.starts[layer, end]), unread(data)
    labels[:stop] = segment_labels(run.bounds(layer + 1, stop))
    if layer:
        caption = Text(
            "In {count} segments, the last best starts at {start}: "
            "L({rows}, {count}) = L({before}, {fewer}) + D({first}, {rows}) = {rest} + {diameter} = {loss}.",
            count=layer + 1,
            start=data.name(start),
            rows=stop,
            before=start,
            fewer=layer,
            first=start + 1,
            rest=run.losses[layer - 1, start - 1],
            diameter=run.diameters[start],
            loss=run.losses[layer, end],
        )
    else:
        caption = Text("In one segment, the loss is the diameter, {loss}.", loss=run.losses[0, end])
    title, table = Text("Losses up to {point}", point=data.name(end)), _losses(data, run, layer, end)
    return Scene(
        title,
        caption,
        labels,
        _LOSSES,
        [*chain(data, labels), Highlight(data.points[[end]])],
        table,
        phase=Text("Losses"),
    )


def cut_scene(data: Dataset, run: Segmentation, bounds: list[int], segment: int) -> Scene:
    start, end = bounds[segment], bounds[segment + 1] - 1
    labels = segment_labels(bounds)
    labels[:start] = UNREAD
    caption = Text(
        "L({rows}, {count}) = {loss}, and its last segment runs from {start} to {end}.",
        rows=end + 1,
        count=segment + 1,
        loss=run.losses[segment, end],
        start=data.name(start),
        end=data.name(end),
    )
    title = Text("Segment {number}", number=segment + 1)
    return Scene(
        title,
        caption,
        labels,
        _CUT,
        chain(data, labels),
        _losses(data, run, segment, end),
        phase=Text("Segments"),
    )


def _losses(data: Dataset, run: Segmentation, layer: int, end: int) -> StepTable | None:
    if len(data) > TABLE_ROWS:
        return None
    values = np.where(np.isfinite(run.losses), run.losses, np.nan).T
    counts = [f"k = {count + 1}" for count in range(len(run.losses))]
    return StepTable(Text("Least loss up to each row"), data.names(), counts, values, [(end, layer)])
