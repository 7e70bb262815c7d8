"""Grid density: dense cells that share a face form a cluster."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import MOST_MARKS, Cells, Mark
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text, show, tr
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import EUCLIDEAN, TOLERANCE
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import find_root, number_by_first_row
from cluster_gui.kernels.search.kdtree import build_tree
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.estimate_scale import (
    best_scale,
    carry_over,
    k_distances,
    thinned,
    trial_rows,
)
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import Stored

COUNT, KEEP_DENSE, JOIN, LEAVE_NOISE = range(4)
FEW_ROWS = 300  # With no more rows than this, a lone point may be a cluster.
TYPICAL_SHARE = 0.1  # Unless told, a cell is dense with this share of the count in a typical point's cell.

CELL_SIZE = Number(
    Text("Cell size"),
    Text("The side of a cell. The grid starts at each feature's smallest value."),
    above_minimum=True,
    data_units=True,
    sweep=True,
)
MIN_SAMPLES = Integer(Text("Points per cell"), Text("A cell with at least this many points is dense."))


class _Lattice(NamedTuple):
    """Cells are counted from the one that holds `anchor`, so a far outlier costs the others no digits."""

    lowest: Floats
    anchor: Floats
    size: float

    @classmethod
    def over(cls, points: Floats, size: float) -> Self:
        sample = points[sample_rows(len(points), 101)]
        lowest = np.array([column.min() for column in points.T])
        return cls(lowest, np.quantile(sample, 0.5, axis=0, method="lower"), size)

    @property
    def _inset(self) -> Floats:
        return as_floats(np.fmod(self.anchor, self.size) - np.fmod(self.lowest, self.size))

    def cells(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.floor((points - self.anchor + self._inset) / self.size + TOLERANCE)

    def corners(self, cells: Floats) -> Floats:
        return cells * self.size - self._inset + self.anchor

    def address(self, cell: Floats) -> Floats:
        """As people count: the lowest cell is (1, 1)."""
        return cell - self.cells(self.lowest) + 1


class _Census(NamedTuple):
    """The occupied cells, in the order of their first rows."""

    cells: Floats
    counts: Ints
    cell_of_point: Ints

    @classmethod
    def of(cls, points: Floats, lattice: _Lattice) -> Self:
        cells = lattice.cells(points)
        if not np.isfinite(cells).all():
            raise UserError(tr("The cell size is too small for these values. Choose a larger one."))
        firsts, groups, counts = distinct_rows(cells)
        return cls(cells[firsts], counts, groups)

    def usual_min_samples(self) -> int:
        least = 1 if len(self.cell_of_point) <= FEW_ROWS else 2
        return max(least, math.ceil(TYPICAL_SHARE * np.median(self.counts[self.cell_of_point])))

    def clusters(self, min_samples: int) -> Ints:
        """The cluster of each cell, or NOISE."""
        dense = self.counts >= min_samples
        cells = self.cells[dense]
        parents = np.arange(len(cells))
        for axis in range(cells.shape[1]):
            shifted = cells.copy()
            shifted[:, axis] += 1
            _join(parents, _look_up(cells, shifted))
        clusters = np.full(len(dense), NOISE)
        clusters[dense] = parents
        return number_by_first_row(clusters)


@dataclass(frozen=True, kw_only=True)
class Grid(Algorithm):
    about = About(
        Text("Grid density"),
        Family.GRAPH_AND_GRID,
        Text(
            "Counts points in the cells of a grid and joins neighboring dense cells. Best with few features."
        ),
        "Agrawal, Gehrke, Gunopulos and Raghavan (1998). Automatic subspace clustering of high dimensional "
        "data for data mining applications. SIGMOD, 94-105. (CLIQUE's dense units, in the full space.)",
        (
            Text("Lay a grid over the data and count the points in each cell"),
            Text("Keep the cells that hold enough points"),
            Text("Dense cells that share a face form a cluster"),
            Text("Points in the other cells are noise"),
        ),
    )
    stored = Stored(settled=("cell_size",))

    cell_size: float | None = CELL_SIZE.default(None)
    min_samples: int | None = MIN_SAMPLES.default(None)

    def steps(self, data: Dataset) -> Steps:
        lattice = _Lattice.over(data.points, self.cell_size or self._estimate_cell_size(data.points))
        census = _Census.of(data.points, lattice)
        min_samples = self.min_samples or census.usual_min_samples()
        replay = _Replay(data, lattice, census, min_samples)
        yield Step(0.4, replay.counted)
        yield Step(0.5, replay.kept)
        clusters = census.clusters(min_samples)
        count = int(clusters.max()) + 1
        for start, stop in data.spans(count):
            yield Step(0.5 + 0.5 * stop / count, partial(replay.joined, clusters, start, stop))
        yield Step(1.0, partial(replay.noise, clusters))
        none_dense = Text(
            "No cell is dense, so all points are noise. Try larger cells or fewer points per cell."
        )
        return Outcome(
            clusters[census.cell_of_point],
            estimates=self.estimated(cell_size=lattice.size, min_samples=min_samples),
            notes=() if count else (none_dense,),
            marks=replay.marks(clusters, clusters >= 0),
        )

    def _estimate_cell_size(self, points: Floats) -> float:
        sample, lattice = points[trial_rows(points)], _Lattice.over(points, 1.0)
        needed = self.min_samples and thinned(self.min_samples, len(sample) / len(points))

        def labels_at(size: float) -> Ints:
            census = _Census.of(sample, lattice._replace(size=size))
            return census.clusters(needed or census.usual_min_samples())[census.cell_of_point]

        size = best_scale(sample, EUCLIDEAN, needed or 2, labels_at)
        if not self.min_samples or not needed or len(sample) == len(points):
            return size
        radii = k_distances(build_tree(points), EUCLIDEAN, self.min_samples)
        return carry_over(size, k_distances(build_tree(sample), EUCLIDEAN, needed), radii)

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert self.cell_size is not None
        lattice = _Lattice.over(data.points, self.cell_size)
        cells = lattice.cells(data.points)
        count, label = int((cells == cells[point]).all(axis=1).sum()), outcome.labels[point]
        place = Text(
            "{name} lies in cell {cell}, which holds {count} {count:point|points}.",
            name=data.name(point),
            cell=lattice.address(cells[point]),
            count=count,
        )
        verdict = (
            Text("That is fewer than {least}, so it is noise.", least=self.min_samples)
            if label == NOISE
            else Text(
                "That is at least {least}: a dense cell of cluster {cluster}.",
                least=self.min_samples,
                cluster=label + 1,
            )
        )
        return join([place, verdict])

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        assert self.cell_size is not None
        lattice = _Lattice.over(data.points, self.cell_size)
        rows = _look_up(lattice.cells(data.points), lattice.cells(points))
        return np.where(rows >= 0, outcome.labels[rows], NOISE)

    def cost(self, rows: int, columns: int) -> Cost:
        binned = rows + 10 * min(rows, 8000 / math.sqrt(columns))  # With the estimate's trials.
        return Cost(binned * columns * (columns + 30) * 2e-9, rows * (columns + 2) * 56)


def _look_up(known: Floats, wanted: Floats) -> Ints:
    """The first row of `known` that equals each row of `wanted`, or a negative number."""
    firsts, groups, _ = distinct_rows(np.vstack([known, wanted]))
    rows = firsts[groups[len(known) :]]
    return np.where(rows < len(known), rows, -1)


@kernel
def _join(parents: Ints, neighbors: Ints) -> None:
    """Unite each cell with its neighbor, if it has one; afterwards every parent is a root."""
    for cell, neighbor in enumerate(neighbors):
        if neighbor >= 0:
            parents[find_root(parents, neighbor)] = find_root(parents, cell)
    for cell in range(len(parents)):
        parents[cell] = find_root(parents, cell)


@dataclass(frozen=True, eq=False)
class _Replay:
    data: Dataset
    lattice: _Lattice
    census: _Census
    min_samples: int

    def marks(self, clusters: Ints, shown: Flags) -> list[Mark]:
        if np.count_nonzero(shown) > MOST_MARKS:
            return []
        return [Cells(self.lattice.corners(self.census.cells[shown]), clusters[shown], self.lattice.size)]

    def counted(self) -> Scene:
        counts = self.census.counts
        caption = Text(
            "Cells of side {size} start at {origin}. Occupied cells: {count}; points in the fullest: {most}.",
            size=self.lattice.size,
            origin=self.lattice.lowest,
            count=len(counts),
            most=counts.max(),
        )
        return self._before_joining(Text("Count the points in each cell"), caption, COUNT, 0)

    def kept(self) -> Scene:
        caption = Text(
            "A dense cell holds at least {least} {least:point|points}. Dense cells: {cells}.",
            least=self.min_samples,
            cells=self._addresses(self.census.counts >= self.min_samples),
        )
        return self._before_joining(Text("Keep the dense cells"), caption, KEEP_DENSE, self.min_samples)

    def joined(self, clusters: Ints, start: int, stop: int) -> Scene:
        done = (clusters >= 0) & (clusters < stop)
        new, cell_of_point = done & (clusters >= start), self.census.cell_of_point
        if stop - start == 1:
            title = Text("Form cluster {cluster}", cluster=stop)
            caption = Text(
                "Dense cells connected through their faces: {cells}. Their points form cluster {cluster}: "
                "{names}.",
                cells=self._addresses(new),
                cluster=stop,
                names=listing(np.flatnonzero(new[cell_of_point]), self.data.name),
            )
        else:
            title = Text("Form clusters {first} to {last}", first=start + 1, last=stop)
            caption = Text("Dense cells connected through their faces: {cells}.", cells=self._addresses(new))
        marks = self.marks(np.where(done, clusters, NOISE), clusters >= 0)
        return Scene(
            title, caption, np.where(done, clusters, UNREAD)[cell_of_point], JOIN, marks, self._table(new)
        )

    def noise(self, clusters: Ints) -> Scene:
        labels = clusters[self.census.cell_of_point]
        caption = Text(
            "Points outside the dense cells: {names}.",
            names=listing(np.flatnonzero(labels == NOISE), self.data.name),
        )
        marks = self.marks(clusters, clusters >= 0)
        return Scene(
            Text("The rest is noise"), caption, labels, LEAVE_NOISE, marks, self._table(clusters == NOISE)
        )

    def _before_joining(self, title: Text, caption: Text, line: int, least: int) -> Scene:
        shown = self.census.counts >= least
        marks = self.marks(np.full(len(shown), NOISE), shown)
        return Scene(title, caption, unread(self.data), line, marks, self._table(shown & (least > 0)))

    def _addresses(self, chosen: Flags) -> object:
        return listing(self.census.cells[chosen], self.lattice.address)

    def _table(self, lit: Flags) -> StepTable | None:
        if len(self.data) > TABLE_ROWS:
            return None
        return StepTable(
            Text("Occupied cells"),
            [show(self.lattice.address(cell)) for cell in self.census.cells],
            [Text("Points")],
            as_floats(self.census.counts[:, None]),
            [(int(cell), 0) for cell in np.flatnonzero(lit)],
        )
