"""Grid density: dense cells that share a face form a cluster."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.grid.kernels import Census, Lattice, look_up
from cluster_gui.algorithms.grid.story import GridStory, cell_marks
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import join
from cluster_gui.methods.estimate_scale import (
    best_scale,
    carry_over,
    k_distances,
    thinned,
    trial_rows,
)
from cluster_gui.methods.model import Model
from cluster_gui.methods.steps import Step, Steps

_FEW_COLUMNS = 8  # Beyond these, even two cells to an axis are hundreds.

CELL_SIZE = Number(
    Text("Cell size"),
    Text("The side of a cell. The grid starts at each feature's smallest value."),
    above_minimum=True,
    data_units=True,
    sweep=True,
)
MIN_SAMPLES = Integer(Text("Points per cell"), Text("A cell with at least this many points is dense."))


@dataclass(frozen=True, eq=False, kw_only=True)
class GridModel(Model):
    cell_size: float


@dataclass(frozen=True, kw_only=True)
class GridDensity(Algorithm[GridModel]):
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

    cell_size: float | None = CELL_SIZE.default(None)
    min_samples: int | None = MIN_SAMPLES.default(None)

    def steps(self, data: Dataset) -> Steps[GridModel]:
        lattice = Lattice.over(data.points, self.cell_size or self._estimate_cell_size(data.points))
        census = Census.of(data.points, lattice)
        min_samples = self.min_samples or census.usual_min_samples()
        story = GridStory(data, lattice, census, min_samples)
        yield Step(0.4, story.counted)
        yield Step(0.5, story.kept)
        clusters = census.clusters(min_samples)
        count = int(clusters.max()) + 1
        for start, stop in data.spans(count):
            yield Step(0.5 + 0.5 * stop / count, partial(story.joined, clusters, start, stop))
        yield Step(1.0, partial(story.noise, clusters))
        none_dense = Text(
            "No cell is dense, so all points are noise. Try larger cells or fewer points per cell."
        )
        notes = [] if count else [none_dense]
        if (columns := data.points.shape[1]) > max(_FEW_COLUMNS, math.log2(len(data))):
            notes.append(
                Text(
                    "A grid over {columns} columns has far more cells than there are rows, so its clusters "
                    "mean little. Cluster two or three principal components, or use HDBSCAN.",
                    columns=columns,
                )
            )
        return GridModel(
            labels=clusters[census.cell_of_point],
            cell_size=lattice.size,
            estimates=self.estimated(cell_size=lattice.size, min_samples=min_samples),
            notes=notes,
        )

    def marks(self, data: Dataset, model: GridModel) -> Sequence[Mark]:
        lattice = Lattice.over(data.points, model.cell_size)
        clustered = np.flatnonzero(model.labels != NOISE)
        cells = lattice.cells(data.points[clustered])
        firsts = distinct_rows(cells).firsts
        return cell_marks(lattice, cells[firsts], model.labels[clustered[firsts]])

    def _estimate_cell_size(self, points: Floats) -> float:
        sample, lattice = points[trial_rows(points)], Lattice.over(points, 1.0)
        needed = self.min_samples and thinned(self.min_samples, len(sample) / len(points))

        def labels_at(size: float) -> Ints:
            census = Census.of(sample, lattice._replace(size=size))
            return census.clusters(needed or census.usual_min_samples())[census.cell_of_point]

        size = best_scale(Normed(sample), needed or 2, labels_at)
        if not self.min_samples or not needed or len(sample) == len(points):
            return size
        radii = k_distances(Normed(points), self.min_samples)
        return carry_over(size, k_distances(Normed(sample), needed), radii)

    def explain(self, data: Dataset, model: GridModel, point: int) -> Text:
        lattice = Lattice.over(data.points, model.cell_size)
        cells = lattice.cells(data.points)
        count, label = int((cells == cells[point]).all(axis=1).sum()), model.labels[point]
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

    def predict(self, data: Dataset, model: GridModel, points: Floats) -> Ints:
        lattice = Lattice.over(data.points, model.cell_size)
        rows = look_up(lattice.cells(data.points), lattice.cells(points))
        return np.where(rows >= 0, model.labels[rows], NOISE)

    def cost(self, rows: int, columns: int) -> Cost:
        binned = rows + 10 * min(rows, 8000 / math.sqrt(columns))  # With the estimate's trials.
        return Cost(binned * (columns + 8) * 1e-8, rows * (columns + 2) * 56)
