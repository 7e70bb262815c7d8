"""How the replay shows DBSCAN."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.algorithms.dbscan.questions import core_questions, expansion_questions
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Ints, sample_rows
from cluster_gui.core.marks import MOST_SYMBOLS, Highlight, Links, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.search.expansion import Expansion
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.steps import Scene, StepTable, unread

FIND_CORES, START, EXPAND, LEAVE_NOISE = range(4)


def count_sentence(name: str, count: int, eps: float, min_samples: int) -> Text:
    return Text(
        "{name} has {count} {count:point|points} within ε = {eps}, itself included; "
        "{count} {sign} MinPts = {least}.",
        name=name,
        count=count,
        eps=eps,
        sign="≥" if count >= min_samples else "<",
        least=min_samples,
    )


def border_marks(data: Dataset, labels: Ints, core: Flags) -> list[Mark]:
    border = np.flatnonzero(~core & (labels >= 0))
    if not 0 < len(border) <= MOST_SYMBOLS:
        return []
    return [Symbols(data.points[border], labels[border], "hollow", Text("Border point"))]


@dataclass(frozen=True, eq=False)
class DbscanStory:
    data: Dataset
    eps: float
    min_samples: int
    growth: Expansion

    def cores(self) -> Scene:
        rows = np.flatnonzero(self.growth.core)
        caption = Text(
            "{count} of the {total} points have at least MinPts = {least} points within ε = {eps}, "
            "themselves included. Core points: {names}.",
            count=len(rows),
            total=len(self.data),
            least=self.min_samples,
            eps=self.eps,
            names=self._names(rows),
        )
        symbols = Symbols(self.data.points[rows], np.full(len(rows), NOISE), "diamond", Text("Core point"))
        return Scene(
            Text("Find the core points"),
            caption,
            unread(self.data),
            FIND_CORES,
            [symbols] if len(rows) <= MOST_SYMBOLS else [],
            self._table(np.arange(len(self.data))),
            phase=Text("Core points"),
            questions=core_questions(self.data, self.eps, self.min_samples, self.growth.core),
        )

    def expansion(self, before: Ints) -> Scene:
        point, labels = self.growth.last_served(), self.growth.labels(finished=False)
        name, cluster, is_seed = self.data.name(point), labels[point], before[point] == UNREAD
        [distances] = self.data.geometry.between([point])
        near = np.flatnonzero(distances <= self.data.geometry.limit(self.eps))
        joined = near[(before[near] == UNREAD) & (near != point)]
        queue = self.growth.frontier()
        seed = self.data.name(int(np.argmax(self.growth.core & (labels == cluster))))
        sentences = (
            Text(
                "Core point {name} has no cluster yet, so it starts cluster {cluster}.",
                name=name,
                cluster=cluster + 1,
            )
            if is_seed
            else Text("Core point {name} leaves the queue.", name=name),
            Text("Its neighborhood, all directly reachable from it: {names}.", names=self._names(near)),
            Text(
                "New in cluster {cluster}, being reachable from {seed}: {names}.",
                cluster=cluster + 1,
                seed=seed,
                names=self._names(joined),
            )
            if len(joined)
            else Text("No point is new to the cluster."),
            Text("Core points in the queue: {names}.", names=self._names(queue))
            if len(queue)
            else Text(
                "The queue is empty, so cluster {cluster} is complete: {names}. "
                "Any two of them are connected through {seed}.",
                seed=seed,
                cluster=cluster + 1,
                names=self._names(np.flatnonzero(labels == cluster)),
            ),
        )
        here, ends = self.data.points[[point]], self.data.points[joined]
        lengths = distances[joined] if len(joined) <= 8 else None
        marks = [
            *self.data.geometry.balls(here, labels[[point]], self.eps),
            *self._frontier_marks(labels),
            Links(np.repeat(here, len(ends), axis=0), ends, labels[joined], lengths),
            Highlight(here),
        ]
        return Scene(
            Text("Expand {name}", name=name),
            join(sentences),
            labels,
            START if is_seed else EXPAND,
            marks,
            self._table(np.array([point])),
            phase=Text("Cluster {number}", number=cluster + 1),
            questions=expansion_questions(self.data, self.eps, point, before, labels),
        )

    def batch(self) -> Scene:
        labels = self.growth.labels(finished=False)
        caption = Text(
            "{done} of {total} core points are expanded. Points in clusters: {claimed}; in the queue: "
            "{waiting}.",
            done=self.growth.expanded,
            total=self.growth.core_count,
            claimed=np.count_nonzero(labels >= 0),
            waiting=len(self.growth.frontier()),
        )
        title = Text("Grow cluster {cluster}", cluster=self.growth.cluster_count)
        return Scene(
            title,
            caption,
            labels,
            EXPAND,
            self._frontier_marks(labels),
            phase=Text("Cluster {number}", number=self.growth.cluster_count),
        )

    def noise(self, labels: Ints) -> Scene:
        caption = Text(
            "Every core point is in a cluster. Border points: {border}. Noise: {noise}.",
            border=self._names(np.flatnonzero(~self.growth.core & (labels >= 0))),
            noise=self._names(np.flatnonzero(labels == NOISE)),
        )
        return Scene(
            Text("The rest is noise"),
            caption,
            labels,
            LEAVE_NOISE,
            border_marks(self.data, labels, self.growth.core),
            phase=Text("Noise"),
        )

    def _frontier_marks(self, labels: Ints) -> list[Mark]:
        queue = self.growth.frontier()
        queue = queue[sample_rows(len(queue), 2000)]
        frontier = Symbols(self.data.points[queue], labels[queue], "diamond", Text("In the queue"))
        return [
            *(border_marks(self.data, labels, self.growth.core) if len(self.data) <= MOST_SYMBOLS else ()),
            frontier,
        ]

    def _names(self, rows: Ints) -> list[object]:
        return listing(rows, self.data.name)

    def _table(self, rows: Ints) -> StepTable | None:
        """A column for each of these points: how many neighbors it has, then its distance to every point."""
        if len(self.data) > TABLE_ROWS:
            return None
        distances = self.data.geometry.between(rows).T
        near = distances <= self.data.geometry.limit(self.eps)
        return StepTable(
            Text("Distances; those within ε are lit"),
            [Text("Neighbors"), *self.data.names()],
            [self.data.name(row) for row in rows],
            np.vstack([near.sum(axis=0), distances]),
            [(row + 1, column) for row, column in np.argwhere(near).tolist()],
        )
