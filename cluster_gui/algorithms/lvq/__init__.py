"""Learning vector quantization (LVQ1): prototypes of known classes, trained one row at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.lvq.kernels import Codebook
from cluster_gui.algorithms.lvq.story import (
    assignment_scene,
    batch_scene,
    first_prototypes_scene,
    prototype_marks,
    prototype_name,
    row_scene,
)
from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Flag, Integer, Number, PointList
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import NO_CLASS
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.centers.starts import kmeans_labels
from cluster_gui.kernels.labels import without_empty
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.center_scenes import (
    distances_to,
)
from cluster_gui.methods.common_parameters import CENTERS, SEED
from cluster_gui.methods.measuring import quote_distances
from cluster_gui.methods.model import CenterModel, Extent, Size
from cluster_gui.methods.steps import Step, Steps

_DETAILED_UPDATES = 1000  # Above this many in all, each epoch after the first is a single step.
_STARTING_SAMPLE = 5000
_SHUFFLE = Flag(Text("Shuffle"), Text("Read the rows in a new random order in each epoch."))


@dataclass(frozen=True, eq=False, kw_only=True)
class LvqModel(CenterModel):
    prototype_classes: Annotated[Ints, Extent(Size.CLUSTERS, indexes=Size.CLASSES)]


@dataclass(frozen=True, kw_only=True)
class LVQ(CenterMethod[LvqModel]):
    about = About(
        Text("Learning vector quantization"),
        Family.PROTOTYPE,
        Text("Needs known classes. Prototypes move toward rows of their own class and away from others."),
        "T. Kohonen, The self-organizing map, Proceedings of the IEEE 78 (1990).",
        (
            Text("Give each class its starting prototypes"),
            Text("In each epoch, with a falling rate η:"),
            Text("    For each row x, find the nearest prototype p"),
            Text("        Same class: p ← p + η(x − p)"),
            Text("        Another class: p ← p − η(x − p)"),
            Text("Give each row to its nearest prototype"),
        ),
        needs_classes=True,
    )

    prototypes: int = Integer(
        Text("Per class"), Text("How many prototypes each class gets."), when={"centers": [None]}
    ).default(1)
    centers: PointList | None = CENTERS.default(None)
    learning_rate: float = Number(
        Text("Learning rate"),
        Text("The share of the way to a row that a prototype moves, in the first epoch."),
        above_minimum=True,
        maximum=1.0,
    ).default(0.1)
    epochs: int = Integer(Text("Epochs"), Text("How many times every row is read.")).default(20)
    shuffle: bool = _SHUFFLE.default(True)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[LvqModel]:
        assert data.classes is not None
        known = np.flatnonzero(data.classes != NO_CLASS)
        if not known.size:
            raise UserError(tr("No row has a known class. Fill in the class column, or choose another."))
        book = Codebook(data, *self._start(data.points, data.classes, known))
        yield Step(0.0, partial(first_prototypes_scene, book))
        random = np.random.default_rng(self.seed)
        for epoch in range(self.epochs):
            rate = self.learning_rate * (1 - epoch / self.epochs)
            order = random.permutation(known) if self.shuffle else known
            for start, stop in self._spans(data, len(order), epoch):
                rows, before = order[start:stop], book.positions()
                pulls = book.learn(rows, rate)
                progress = (epoch + stop / len(order)) / self.epochs
                if len(rows) == 1:
                    yield Step(progress, partial(row_scene, book, before, epoch, rate, rows[0]))
                else:
                    yield Step(progress, partial(batch_scene, book, before, epoch, rate, len(rows), pulls))
        cells = nearest_centers(data.points, book.positions())[0]
        yield Step(1.0, partial(assignment_scene, book, cells))
        labels, used = without_empty(cells, len(book.classes))
        unused = int(np.count_nonzero(~used))
        note = Text(
            "{count} {count:prototype is|prototypes are} nearest to no row, and left out.", count=unused
        )
        return LvqModel(
            labels=labels,
            centers=book.positions()[used],
            prototype_classes=book.classes[used],
            notes=[note] if unused else [],
        )

    def marks(self, data: Dataset, model: LvqModel) -> Sequence[Mark]:
        return prototype_marks(data, model.centers, model.prototype_classes)

    def _start(self, points: Floats, classes: Ints, known: Ints) -> tuple[Floats, Ints]:
        """The prototypes and their classes."""
        if self.centers:
            given = as_floats(self.centers)
            return given, classes[known[nearest_centers(given, points[known])[0]]]
        rows: list[int] = []
        by_class = known[np.argsort(classes[known], kind="stable")]
        for members in np.split(by_class, np.flatnonzero(np.diff(classes[by_class])) + 1):
            limit = max(_STARTING_SAMPLE, 10 * self.prototypes)
            sample = members[sample_rows(len(members), limit, self.seed)]
            rows.extend(sample[_typical_rows(points[sample], self.prototypes, self.seed)])
        return points[rows], classes[rows]

    def _spans(self, data: Dataset, updates: int, epoch: int) -> Iterator[tuple[int, int]]:
        detailed = epoch == 0 or updates * self.epochs <= _DETAILED_UPDATES
        return data.spans(updates) if detailed else iter([(0, updates)])

    def explain(self, data: Dataset, model: LvqModel, point: int) -> Text:
        label, distances = model.labels[point], distances_to(data.points[[point]], model.centers)[0]
        return Text(
            "{measured} The nearest is {prototype}, which stands for class “{name}”.",
            measured=quote_distances(data.name(point), distances, prototype_name),
            prototype=prototype_name(label),
            name=data.class_names[model.prototype_classes[label]],
        )

    def cost(self, rows: int, columns: int) -> Cost:
        count = len(self.centers) if self.centers else min(rows, 16 * self.prototypes)
        update = 1e-7 + columns * 5e-9 + count * (columns + 4) * 3e-10
        return Cost(seconds=self.epochs * rows * update, memory=rows * (columns + 8) * 8)


def _typical_rows(points: Floats, count: int, seed: int) -> Ints:
    """The rows nearest to the k-means centers. A mean itself could lie where its class has no rows."""
    means = kmeans_labels(points, count, seed, n_init=1)[1] if count > 1 else points.mean(axis=0)[None]
    rows = set()
    for mean in means:
        checkpoint()
        distances = np.linalg.norm(points - mean, axis=1)
        # A mean of two rows is equally far from both, and rounding must not choose.
        rows.add(int((distances <= distances.min() * (1 + 1e-4)).argmax()))
    return np.array(sorted(rows))
