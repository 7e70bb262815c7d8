"""How the replay shows grid clustering."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms.grid.kernels import Census, Lattice
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints, as_floats
from cluster_gui.core.marks import MOST_MARKS, Cells, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import listing
from cluster_gui.methods.steps import Scene, StepTable, unread

COUNT, KEEP_DENSE, JOIN, LEAVE_NOISE = range(4)


def cell_marks(lattice: Lattice, cells: Floats, clusters: Ints) -> list[Mark]:
    return [Cells(lattice.corners(cells), clusters, lattice.size)] if len(cells) <= MOST_MARKS else []


@dataclass(frozen=True, eq=False)
class GridStory:
    data: Dataset
    lattice: Lattice
    census: Census
    min_samples: int

    def marks(self, clusters: Ints, shown: Flags) -> list[Mark]:
        return cell_marks(self.lattice, self.census.cells[shown], clusters[shown])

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
            title,
            caption,
            np.where(done, clusters, UNREAD)[cell_of_point],
            JOIN,
            marks,
            self._table(new),
            phase=Text("Clusters"),
        )

    def noise(self, clusters: Ints) -> Scene:
        labels = clusters[self.census.cell_of_point]
        caption = Text(
            "Points outside the dense cells: {names}.",
            names=listing(np.flatnonzero(labels == NOISE), self.data.name),
        )
        marks = self.marks(clusters, clusters >= 0)
        return Scene(
            Text("The rest is noise"),
            caption,
            labels,
            LEAVE_NOISE,
            marks,
            self._table(clusters == NOISE),
            phase=Text("Noise"),
        )

    def _before_joining(self, title: Text, caption: Text, line: int, least: int) -> Scene:
        shown = self.census.counts >= least
        marks = self.marks(np.full(len(shown), NOISE), shown)
        return Scene(
            title,
            caption,
            unread(self.data),
            line,
            marks,
            self._table(shown & (least > 0)),
            phase=Text("Cells", context="a phase"),
        )

    def _addresses(self, chosen: Flags) -> object:
        return listing(self.census.cells[chosen], self.lattice.address)

    def _table(self, lit: Flags) -> StepTable | None:
        if len(self.data) > TABLE_ROWS:
            return None
        return StepTable(
            Text("Occupied cells"),
            list(map(self.lattice.address, self.census.cells)),
            [Text("Points")],
            as_floats(self.census.counts[:, None]),
            [(int(cell), 0) for cell in np.flatnonzero(lit)],
        )
