"""The dendrogram of the rows, colored like the scatter, and that of the variables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from cluster_gui.analysis.colors import PALETTE_SIZE, palette
from cluster_gui.analysis.variables import VariableTree, cluster_variables
from cluster_gui.charts.coloring import NOISE_CODE, UNREAD_CODE, Coloring
from cluster_gui.charts.drawing import draw_lines, draw_text, pen
from cluster_gui.charts.figure import Axis, Figure, Frame, Handle, Limits, Style
from cluster_gui.charts.scatter import NO_ROWS, scene_slots
from cluster_gui.core.arrays import UNREAD, Floats, Ints, as_floats, as_ints
from cluster_gui.core.charts import Dendrogram
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.distances import SqEuclidean
from cluster_gui.data.geometry import Need
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.kernels.drawing.raster import BEHIND, Codes, Pixels, paint_rules
from cluster_gui.kernels.drawing.tree_layout import MIXED, TreeLayout, lay_out, shared_labels
from cluster_gui.methods.model import Model
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering

_BOLD_LEAVES = 120  # A wider pen is far slower, and smears a crowded tree.
_AVOIDED_MERGES = 300  # Below these, a tree has no gap that would hold the cut's label.

_HEIGHTS = Axis(Text("Height"), fixed=True)
# Moving the cut keeps the unfinished outcome, and so the layout.
_layouts: WeakKeyDictionary[Model, TreeLayout] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeFigure(Figure):
    """Each merge is a bar between its children, on a stem from each."""

    layout: TreeLayout
    coloring: Coloring  # A code for each merge.
    sideways: bool = False
    lit_merge: int | None = None
    made: Ints | None = None  # The merges that are drawn, if not all.
    merge_names: Mapping[int, str] = field(default_factory=dict)

    @property
    def merges(self) -> Ints:
        return np.arange(len(self.layout.children)) if self.made is None else self.made

    def needs_raster(self, style: Style) -> bool:
        return len(self.layout.children) > style.most_vectors

    def draw(self, painter: QPainter, frame: Frame) -> None:
        style = frame.style
        if not self.needs_raster(style):
            colors, codes = self.coloring.color_table(style), self.coloring.codes
            drawn = self.merges
            roomy = len(codes) < _BOLD_LEAVES
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, roomy or not style.interactive)
            for code in np.unique(codes[drawn])[::-1].tolist():
                merges = drawn[codes[drawn] == code]
                self._draw_merges(painter, frame, merges, colors[code], 1.5 if roomy else 1.0)
            painter.restore()
        if self.lit_merge is not None:
            self._draw_merges(painter, frame, np.array([self.lit_merge]), style.theme.text, 3.0)
        for merge, name in self.merge_names.items():
            node = len(self.layout.leaves) + merge
            along, up = self.layout.places[node], self.layout.heights[node]
            has_stem = node in self.layout.children[self.merges]  # The name then stands beside it.
            if self.sideways:
                at, anchor = frame.point(up, along) + QPointF(4, 0), (0.0, 1.0 if has_stem else 0.5)
            elif has_stem:
                at, anchor = frame.point(along, up) + QPointF(4 * style.scale, -2), (0.0, 1.0)
            else:
                at, anchor = frame.point(along, up) - QPointF(0, 2), (0.5, 1.0)
            draw_text(painter, style, name, at, anchor, ink=style.theme.text)

    def line_boxes(self, frame: Frame) -> Floats:
        """Of the last merges only, to be quick."""
        count = len(self.layout.children)
        merges = np.arange(max(0, count - _AVOIDED_MERGES), count)
        x1, y1, x2, y2 = branches(self.layout, merges, sideways=self.sideways)
        left, right = np.sort([frame.x(x1), frame.x(x2)], axis=0)
        top, bottom = np.sort([frame.y(y1), frame.y(y2)], axis=0)
        return np.array([left, top, right, bottom])

    def _draw_merges(
        self, painter: QPainter, frame: Frame, merges: Ints, ink: int | str, width: float
    ) -> None:
        x1, y1, x2, y2 = branches(self.layout, merges, sideways=self.sideways)
        stroke = pen(ink, width * frame.style.scale)
        stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(stroke)
        draw_lines(painter, frame.x(x1), frame.y(y1), frame.x(x2), frame.y(y2))

    def raster(self, frame: Frame) -> Pixels:
        port, layout = frame.viewport(), self.layout
        merges = slice(None) if self.made is None else self.made  # A slice copies nothing.
        x, y = (layout.heights, layout.places) if self.sideways else (layout.places, layout.heights)
        across, down = (x - port.left) * port.x_zoom, (y - port.top) * port.y_zoom
        along, height = (down, across) if self.sideways else (across, down)
        size = (port.width, port.height) if self.sideways else (port.height, port.width)
        colors = self.coloring.color_table(frame.style)[self.coloring.codes[merges]]
        weight = max(1, round(frame.style.pixel_ratio * frame.style.scale))
        (left, right), top = layout.children[merges].T, as_floats(height[len(layout.leaves) :][merges])
        stems = np.zeros(size[::-1], np.uint32)
        for child in (left, right):
            paint_rules(along[child], height[child], top, colors, weight, stems)
        image = np.ascontiguousarray(stems.T)
        paint_rules(top, along[left], along[right], colors, weight, image)
        return np.ascontiguousarray(image.T) if self.sideways else image


def branches(layout: TreeLayout, merges: Ints, *, sideways: bool) -> tuple[Floats, Floats, Floats, Floats]:
    """The x and y at the start of each line that draws these merges, and those at its end."""
    places, heights = layout.places, layout.heights
    (left, right), top = layout.children[merges].T, heights[len(layout.leaves) + merges]
    along = np.concatenate([places[left], places[right], places[left]])
    starts = along, np.concatenate([heights[left], heights[right], top])
    ends = np.concatenate([places[left], places[right], places[right]]), np.tile(top, 3)
    return (*starts[::-1], *ends[::-1]) if sideways else (*starts, *ends)


def tree_figure(
    layout: TreeLayout,
    codes: Codes,
    name_of: Callable[[int], str],
    *,
    cut: Handle | None = None,
    sideways: bool = False,
    lit_merge: int | None = None,
    subject: object = None,
    heights: Axis = _HEIGHTS,
) -> TreeFigure:
    """`name_of` takes a leaf's number; `cut` is given as for an upright tree."""
    count = len(layout.leaves)
    leaves = Axis(name_of=lambda place: name_of(int(layout.leaves[place])), count=count)
    margin = 0.6 + count * 0.01
    along, up = (-margin, count - 1 + margin), (0.0, float(layout.heights.max()) * 1.1 or 1.0)
    if sideways and cut:
        cut = Handle(cut.label, x=cut.y, x_parameter=cut.y_parameter, top=cut.top)
    return TreeFigure(
        name=Text("Dendrogram"),
        bounds=Limits(*up, *along) if sideways else Limits(*along, *up),
        x_axis=heights if sideways else leaves,
        y_axis=leaves if sideways else heights,
        handle=cut,
        subject=(subject, sideways) if subject else None,
        layout=layout,
        coloring=Coloring(codes, palette()),
        sideways=sideways,
        lit_merge=lit_merge,
    )


def merge_codes(layout: TreeLayout, labels: Ints, slots: Ints) -> Codes:
    """A merge takes the color of its cluster, and is gray if it joins two."""
    shared = shared_labels(layout.children, as_ints(labels))[len(labels) :]
    lookup = np.append(slots % PALETTE_SIZE, np.full(-MIXED, NOISE_CODE)).astype(np.uint8)
    lookup[UNREAD] = UNREAD_CODE
    return lookup[shared]


def dendrogram_figure(
    clustering: Clustering,
    chart: Dendrogram,
    scene: Scene | None = None,
    selection: Ints = NO_ROWS,
    *,
    sideways: bool = False,
) -> TreeFigure:
    """The result's tree, for workers. With a `scene`, the merges that are not made yet are left out."""
    result, table = clustering.result, clustering.document.table
    layout = _layouts.get(result.unfinished) or _layouts.setdefault(result.unfinished, lay_out(chart.tree))
    codes = merge_codes(layout, scene.labels if scene else result.labels, scene_slots(clustering, scene))
    cut, (heights, shown) = None, _height_axis(result, chart)
    if scene and not scene.shows_cut:
        if scene.revealed is None:
            codes[codes == NOISE_CODE] = UNREAD_CODE
    elif chart.height is not None:
        label = Text(
            "cut at {height}: {count} {count:cluster|clusters}",
            height=shown(chart.height),
            count=result.cluster_count,
        )
        cut = Handle(label, y=chart.height, y_parameter=chart.parameter, top=chart.top)
    if len(selection):
        chosen = np.zeros(len(table), np.int64)
        chosen[selection] = 1
        untouched = shared_labels(layout.children, chosen[result.rows])[len(result.rows) :] == 0
        codes[untouched & (codes < BEHIND)] += BEHIND

    lit = scene.tree_row if scene else None
    figure = tree_figure(
        layout,
        codes,
        result.data.name,
        cut=cut,
        sideways=sideways,
        lit_merge=lit,
        subject=result.unfinished,
        heights=heights,
    )
    if scene is None or scene.revealed is None:
        return figure
    made = as_ints(scene.revealed)
    return replace(figure, layout=_known_only(layout, made), made=made, merge_names=scene.merge_names)


def _known_only(layout: TreeLayout, made: Ints) -> TreeLayout:
    """A cluster that is not split yet hangs to the foot of the tree, so no stem ends in mid-air."""
    heights, known = np.zeros_like(layout.heights), len(layout.leaves) + made
    heights[known] = layout.heights[known]
    return layout._replace(heights=heights)


def _height_axis(result: Result, chart: Dendrogram) -> tuple[Axis, Callable[[float], float]]:
    """The axis, and the figure that it shows for a height. A matrix of similarities shows similarities."""
    likeness = result.data.encoding.stage(Dissimilarity)
    if chart.top is not None:
        likeness = likeness or Dissimilarity(chart.top, unsigned=False)
    if not likeness or result.settled.needs() is Need.MEANS:
        is_way = result.data.sphere and not isinstance(result.data.distance, SqEuclidean)
        return replace(_HEIGHTS, title=Text("Height, km")) if is_way else _HEIGHTS, float

    def similarity(height: float) -> float:
        return float(likeness.undo(np.array(height)))

    return Axis(likeness.name, label_of=lambda height: f"{similarity(height):.10g}", fixed=True), similarity


def variable_figure(variables: VariableTree, height: float) -> TreeFigure:
    """The tree of the variables, cut at `height`. For workers."""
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
