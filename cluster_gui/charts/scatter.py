"""The scatter plot of a document, a result or one step of its replay."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtGui import QPainter

from cluster_gui.analysis.colors import NOISE_COLOR, color_of, fill_slots
from cluster_gui.charts.coloring import Coloring, by_column, by_labels, uncolored
from cluster_gui.charts.cube import CUBE_BOUNDS, Cube, cube_of
from cluster_gui.charts.directions import Directions, directions_in
from cluster_gui.charts.drawing import elided
from cluster_gui.charts.figure import Axis, Frame, LegendEntry, Limits, Style, padded
from cluster_gui.charts.labels import LabelPlacer
from cluster_gui.charts.maps import draw_scale_bar, latitude_label, longitude_label, longitude_unit
from cluster_gui.charts.mark_painting import MarkPainter
from cluster_gui.charts.pinning import placeable_marks
from cluster_gui.charts.points import PointCloud, marker_diameter
from cluster_gui.charts.regions import Rule, laid_over, region_rule, shade_regions
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Ints
from cluster_gui.core.marks import Centers, Ellipses, Highlight, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.data.ground_map import GroundMap
from cluster_gui.data.projection import STRIP, Coordinate, Plane
from cluster_gui.kernels.drawing.raster import Pixels
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.methods.steps import Scene
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document, Turn, View

NO_ROWS = np.empty(0, np.int64)
NAMED_ROWS = 35
_UNCLUSTERED = [LegendEntry(Text("Not clustered"), NOISE_COLOR)]
_MOST_MEANS = 20
_MOST_GRAY_SYMBOLS = 100
_MOST_RINGS = 30


class GroupName(NamedTuple):
    text: str
    cluster: int
    x: float
    y: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Scatter(PointCloud):
    document: Document
    plane: Plane
    slots: Ints
    marks: Sequence[Mark] = ()
    point_names: Sequence[str] = ()
    group_names: Sequence[GroupName] = ()
    is_step: bool = False
    regions: Rule | None = None
    directions: Directions | None = None
    cube: Cube | None = None  # Of a 3-D view, whose `plane` is the cube as seen from `turn`.
    turn: Turn = Turn()

    def turned(self, turn: Turn) -> Self:
        """The same 3-D view from another side. For workers."""
        assert self.cube is not None
        plane = self.cube.seen(turn)
        depth = plane.z.values if plane.z else None
        return replace(self, plane=plane, x=plane.x.values, y=plane.y.values, depth=depth, turn=turn)

    def needs_raster(self, style: Style) -> bool:
        return self.regions is not None or self.is_crowded(style)

    def raster(self, frame: Frame) -> Pixels:
        if self.regions is None:
            return super().raster(frame)
        shading = shade_regions(self.regions, self.plane, self.slots, frame.viewport())
        return laid_over(super().raster(frame), shading) if self.is_crowded(frame.style) else shading

    def draw_under(self, painter: QPainter, frame: Frame) -> None:
        if self.cube:
            self.cube.draw(painter, frame, self.turn)
        self._mark_painter(painter, frame).draw_under(self.marks)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        marker = self._mark_painter(painter, frame)
        marker.draw(self.marks)
        if self.directions:
            self.directions.draw(painter, frame, self.plane, marker.labels)
        for text, cluster, x, y in self.group_names:
            marker.labels.write_near(text, frame.point(x, y), 4, self._color(cluster), bold=True)
        if self.point_names:
            self._name_points(frame, marker.labels)
        if isinstance(self.plane, GroundMap):
            draw_scale_bar(painter, frame)

    def _mark_painter(self, painter: QPainter, frame: Frame) -> MarkPainter:
        count = len(self.x) if self.is_crowded(frame.style) else len(self.visible_rows(frame))
        named = self.visible_rows(frame).tolist() if self.point_names else []
        labels = LabelPlacer(painter, frame, [frame.point(self.x[row], self.y[row]) for row in named])
        return MarkPainter(
            painter, frame, frame.style, self.plane, self._color, marker_diameter(count, frame), labels
        )

    def _color(self, cluster: int) -> int:
        return color_of(int(self.slots[cluster]) if 0 <= cluster < len(self.slots) else cluster)

    def _name_points(self, frame: Frame, labels: LabelPlacer) -> None:
        """A name that finds no free place waits for a zoom."""
        ink = frame.style.theme.text if self.is_step else None
        for row, point in zip(self.visible_rows(frame).tolist(), labels.points, strict=True):
            labels.name(elided(frame.style, self.point_names[row], 9 * frame.style.font_pixels), point, ink)


def scatter_figure(
    document: Document,
    clustering: Clustering | None,
    view: View,
    scene: Scene | None = None,
    selection: Ints = NO_ROWS,
    *,
    wait: bool = True,
) -> Scatter:
    """The scatter, for workers. Without a clustering the points are gray; a `scene` shows that step.

    Unless it may `wait`, it shows an embedding as far as that has come.
    """
    table, plane = document.table, document.plane(view, wait=wait)
    marks: Sequence[Mark] = ()
    slots, coloring = NO_ROWS, uncolored(len(table))
    if clustering:
        marks = placeable_marks(scene.marks if scene else _result_marks(clustering), plane)
        listed = reduce(np.logical_and, (np.isfinite(axis.values) for axis in plane.axes))
        slots, coloring = cluster_coloring(clustering, scene, marks, listed)
    by_cluster = scene is not None or not any(column.name == view.color for column in table.columns)
    if view.color is not None and not by_cluster:
        coloring, marks = by_column(table.find(view.color)), ()
    is_named = len(table) <= (TABLE_ROWS if scene else NAMED_ROWS)
    names = list(map(table.row_label, range(len(table)))) if is_named else []
    shaded = view.regions and by_cluster and plane.shows_everything
    figure = Scatter(
        name=Text("Scatter plot"),
        bounds=_bounds(plane),
        note=plane.caution or (_units_note(clustering.result.data) if clustering and scene else ""),
        note_above=True,
        x_axis=_axis(plane.x, hidden=not plane.x.has_scale),
        y_axis=_axis(
            plane.y, hidden=plane.y.key == STRIP or not plane.y.has_scale, fixed=plane.y.key == STRIP
        ),
        legend=coloring.legend if clustering or coloring.legend else _UNCLUSTERED,
        keeps_legend_room=scene is not None,
        equal_units=has_equal_units(plane),
        subject=_subject(document, plane),
        x=plane.x.values,
        y=plane.y.values,
        coloring=coloring.with_selection(selection),
        document=document,
        plane=plane,
        slots=slots,
        marks=marks,
        point_names=names,
        group_names=_group_names(clustering, scene, plane) if clustering and scene and not plane.z else (),
        is_step=scene is not None,
        regions=region_rule(clustering.result, scene) if clustering and shaded else None,
        directions=directions_in(plane) if view.directions else None,
    )
    if isinstance(plane, GroundMap):
        across, up = (
            Axis(plane.x.title, label_of=longitude_label),
            Axis(plane.y.title, label_of=latitude_label),
        )
        unit = longitude_unit(figure.bounds)
        return replace(figure, name=Text("Map"), x_axis=across, y_axis=up, equal_units=True, x_unit=unit)
    if plane.z is None:
        return figure
    no_axis = Axis(hidden=True)
    boxed = replace(figure, bounds=CUBE_BOUNDS, x_axis=no_axis, y_axis=no_axis, bare=True)
    return replace(boxed, equal_units=True, cube=cube_of(plane)).turned(view.turn)


def _group_names(clustering: Clustering, scene: Scene, plane: Plane) -> list[GroupName]:
    """Each in the middle of its points as they are plotted, which is true in any view."""
    names = []
    for cluster, text in scene.group_names.items():
        rows = clustering.result.rows[scene.labels == cluster]
        names.append(GroupName(text, cluster, plane.x.values[rows].mean(), plane.y.values[rows].mean()))
    return names


def _axis(coordinate: Coordinate, *, hidden: bool, fixed: bool = False) -> Axis:
    name_of = coordinate.levels.__getitem__ if coordinate.levels else None
    return Axis(coordinate.title, name_of, len(coordinate.levels), hidden=hidden, fixed=fixed)


def _result_marks(clustering: Clustering) -> Sequence[Mark]:
    """A tree has no centers, so its clusters are numbered at their means."""
    result = clustering.result
    bare_tree = result.tree is not None and not (result.marks or result.noise_count)
    if not (bare_tree and len(result.labels) > NAMED_ROWS and result.cluster_count <= _MOST_MEANS):
        return [mark for mark in result.marks if not _hides_colors(mark)]
    means, _ = cluster_means(result.data.points, result.labels, result.cluster_count)
    return [Centers(means, np.arange(result.cluster_count))]


def _hides_colors(mark: Mark) -> bool:
    """A crowd of gray symbols belongs in the replay, not on top of the result."""
    return isinstance(mark, Symbols | Ellipses) and int((mark.clusters < 0).sum()) > _MOST_GRAY_SYMBOLS


def scene_slots(clustering: Clustering, scene: Scene | None) -> Ints:
    """The result's colors, and further ones for clusters that exist only on the way to it."""
    extra = 0 if scene is None else max(0, int(scene.labels.max()) + 1 - len(clustering.slots))
    return fill_slots(np.append(clustering.slots, np.full(extra, -1))) if extra else clustering.slots


def cluster_coloring(
    clustering: Clustering, scene: Scene | None, marks: Sequence[Mark], listed: Flags
) -> tuple[Ints, Coloring]:
    """The color slots, and each row's color. The legend names the clusters of the `listed` rows."""
    slots = scene_slots(clustering, scene)
    symbols = [
        LegendEntry(mark.meaning, NOISE_COLOR, mark.shape)
        for mark in marks
        if isinstance(mark, Symbols) and len(mark.positions)
    ]
    if scene is None:
        return slots, by_labels(
            clustering.row_labels, slots, clustering.name, symbols, listed, numbered=clustering.is_renamed
        )
    labels = np.full(len(clustering.document.table), UNREAD)
    labels[clustering.result.rows] = scene.labels
    names = {NOISE: Text("Noise"), UNREAD: Text("Unassigned"), **(scene.legend or {})}
    # The captions have names of their own for a growing tree's groups.
    if scene.legend is not None or scene.tree_row is not None:
        listed &= np.isin(labels, list(names))

    def name_of(label: int) -> Text:
        return names.get(label) or Text("Cluster {number}", number=label + 1)

    return slots, by_labels(labels, slots, name_of, symbols, listed)


def _bounds(plane: Plane) -> Limits:
    x, y = plane.x.extent or (0.0, 10.0), plane.y.extent or (0.0, 10.0)
    return Limits(*padded(*x, 0.06), *((-1.0, 1.0) if plane.y.key == STRIP else padded(*y, 0.08)))


def _units_note(data: Dataset) -> Text | str:
    """The axes are in the table's units, which a step's figures may not be."""
    if data.is_matrix or data.encoding.keeps_units:
        return ""
    return Text("The steps' figures are after scaling")


def has_equal_units(plane: Plane) -> bool:
    """Circles look round and maps look right, unless the two ranges are too unlike for that."""
    if plane.is_map:
        return True
    if (
        not (isinstance(plane.x.key, str) and isinstance(plane.y.key, str))
        or plane.x.levels
        or plane.y.levels
    ):
        return False
    if (plane.weights is not None or plane.decodes) and plane.data and not plane.data.encoding.keeps_units:
        return False
    left, right, bottom, top = _bounds(plane)
    return 0.5 <= (right - left) / (top - bottom) <= 4


def _subject(document: Document, plane: Plane) -> tuple[object, ...]:
    """A column keeps its meaning through any edit, but a component changes with the features and scaling."""
    keys = plane.keys
    if all(isinstance(key, str) or key == STRIP for key in keys):
        return document.lineage, *keys, type(plane)
    roles = tuple((column.role, column.declared) for column in document.table.columns)
    treatment = replace(document.preparation, missing="drop", row_order=0)
    return document.lineage, *keys, treatment, roles, *(each.distance for each in plane.embedded)


def spotlight(document: Document, clustering: Clustering, view: View, rows: Ints, name: Text) -> Scatter:
    """A scatter on the axes of `document`, in which some rows stand out. For workers."""
    figure = scatter_figure(document, clustering, View(view.x, view.y), selection=rows)
    return replace(figure, name=name, marks=())


def movers_figure(clustering: Clustering, view: View, rows: Ints) -> Scatter:
    """The scatter, with rings around these rows, which are in order."""
    result = clustering.result
    figure = spotlight(clustering.document, clustering, view, rows, Text("Points that move"))
    if len(rows) > _MOST_RINGS or figure.plane.weights is None:
        return figure
    return replace(figure, marks=[Highlight(result.data.points[np.searchsorted(result.rows, rows)])])
