"""Learning vector quantization (LVQ1): prototypes of known classes, trained one row at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Flag, Integer, Number, PointList
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import NO_CLASS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers, rows_in_a_part
from cluster_gui.kernels.centers.lloyd import kmeans_labels
from cluster_gui.kernels.distances import is_nearer, reduced_to_block
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import without_empty
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.center_scenes import (
    LISTED_CENTERS,
    center_marks,
    center_names,
    center_table,
    distance_sheet,
    distances_to,
    list_centers,
    list_members,
)
from cluster_gui.methods.common_parameters import CENTERS, SEED
from cluster_gui.methods.measuring import measuring_marks, quote_distances
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import Shape, Stored

START, EPOCH, MEASURE, PULL, PUSH, ASSIGN = range(6)
_DETAILED_UPDATES = 1000  # Above this many in all, each epoch after the first is a single step.
_STARTING_SAMPLE = 5000
_SHUFFLE = Flag(Text("Shuffle"), Text("Read the rows in a new random order in each epoch."))


@dataclass(frozen=True, kw_only=True)
class LVQ(CenterMethod):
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
    stored = Stored(parts=("centers",), details={"prototype_classes": Shape("i", "k", below="c")})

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

    def steps(self, data: Dataset) -> Steps:
        assert data.classes is not None
        known = np.flatnonzero(data.classes != NO_CLASS)
        if not known.size:
            raise UserError(tr("No row has a known class. Fill in the class column, or choose another."))
        book = _Codebook(data, *self._start(data.points, data.classes, known))
        yield Step(0.0, partial(_start_scene, book))
        random = np.random.default_rng(self.seed)
        for epoch in range(self.epochs):
            rate = self.learning_rate * (1 - epoch / self.epochs)
            order = random.permutation(known) if self.shuffle else known
            for start, stop in self._spans(data, len(order), epoch):
                rows, before = order[start:stop], book.positions()
                pulls = book.learn(rows, rate)
                progress = (epoch + stop / len(order)) / self.epochs
                if len(rows) == 1:
                    yield Step(progress, partial(_row_scene, book, before, epoch, rate, rows[0]))
                else:
                    yield Step(progress, partial(_batch_scene, book, before, epoch, rate, len(rows), pulls))
        cells = nearest_centers(data.points, book.positions())[0]
        yield Step(1.0, partial(_assignment_scene, book, cells))
        return _outcome(book, cells)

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

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.centers is not None
        label, distances = outcome.labels[point], distances_to(data.points[[point]], outcome.centers)[0]
        return Text(
            "{measured} The nearest is {prototype}, which stands for class “{name}”.",
            measured=quote_distances(data.name(point), distances, _name),
            prototype=_name(label),
            name=data.class_names[outcome.details["prototype_classes"][label]],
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


class _Codebook:
    """The prototypes while they learn. `winners` is the prototype that each row last moved."""

    def __init__(self, data: Dataset, positions: Floats, classes: Ints) -> None:
        self.data, self.classes, self.winners = data, classes, unread(data)
        self._axes = positions.T.copy()
        self._box = data.points.min(axis=0), data.points.max(axis=0)

    def positions(self) -> Floats:
        return self._axes.T.copy()

    def learn(self, rows: Ints, rate: float) -> int:
        """Returns how many of the rows pulled their prototype."""
        assert self.data.classes is not None
        pulls, size = 0, rows_in_a_part(self._axes.T)
        for start in range(0, len(rows), size):
            checkpoint()
            # Gathering first lets the processor fetch many scattered rows at once.
            part = rows[start : start + size]
            points, classes = self.data.points.take(part, axis=0), self.data.classes.take(part)
            winners = _learn(points, classes, self._axes, self.classes, *self._box, rate)
            self.winners[part] = winners
            pulls += int(np.count_nonzero(self.classes[winners] == classes))
        return pulls


@kernel
def _learn(
    points: Floats, classes: Ints, axes: Floats, stands_for: Ints, low: Floats, high: Floats, rate: float
) -> Ints:
    """Each row in turn moves its nearest prototype, a column of `axes`, within the box `low` to `high`."""
    winners, reduced = np.empty(len(points), np.int64), np.empty(len(stands_for))
    for row in range(len(points)):
        reduced_to_block(points, row, axes, 0, len(stands_for), 2.0, reduced)
        winner, least = 0, math.inf
        for prototype in range(len(stands_for)):
            if is_nearer(reduced[prototype], least):
                winner, least = prototype, reduced[prototype]
        share = rate if stands_for[winner] == classes[row] else -rate
        for axis in range(len(axes)):
            moved = axes[axis, winner] + share * (points[row, axis] - axes[axis, winner])
            axes[axis, winner] = min(max(moved, low[axis]), high[axis])
        winners[row] = winner
    return winners


def _outcome(book: _Codebook, cells: Ints) -> Outcome:
    labels, used = without_empty(cells, len(book.classes))
    centers, classes = book.positions()[used], book.classes[used]
    notes = []
    if unused := int(np.count_nonzero(~used)):
        notes.append(
            Text("{count} {count:prototype is|prototypes are} nearest to no row, and left out.", count=unused)
        )
    return Outcome(
        labels,
        centers,
        details={"prototype_classes": classes},
        notes=notes,
        marks=_marks(book.data, centers, classes),
    )


def _name(prototype: int) -> str:
    return f"p{prototype + 1}"


def _names(data: Dataset, classes: Ints) -> list[str]:
    return [f"{_name(each)} ({data.class_names[kind]})" for each, kind in enumerate(classes)]


def _marks(data: Dataset, positions: Floats, classes: Ints, path: tuple[Floats, ...] = ()) -> list[Mark]:
    return center_marks(positions, path, _names(data, classes))


def _table(book: _Codebook, extra: list[tuple[Text | str, Floats | Ints]]) -> StepTable | None:
    table = center_table(book.data, book.positions(), extra)
    if table is None:
        return None
    return replace(table, title=Text("Prototypes"), row_names=_names(book.data, book.classes))


def _start_scene(book: _Codebook) -> Scene:
    positions = book.positions()
    caption = Text(
        "The prototypes start at {positions}. Their classes are {classes}.",
        positions=list_centers(positions, "p"),
        classes=[book.data.class_names[kind] for kind in book.classes[:LISTED_CENTERS]],
    )
    marks = _marks(book.data, positions, book.classes)
    return Scene(Text("Starting prototypes"), caption, book.winners, START, marks, _table(book, []))


def _row_scene(book: _Codebook, before: Floats, epoch: int, rate: float, row: int) -> Scene:
    data, after, winner = book.data, book.positions(), int(book.winners[row])
    assert data.classes is not None
    point, name = data.points[row], data.name(row)
    distances = distances_to(point[None], before)[0]
    pulled = data.classes[row] == book.classes[winner]
    free = before[winner] + (rate if pulled else -rate) * (point - before[winner])
    facts = {
        "measured": quote_distances(name, distances, _name),
        "point": name,
        "prototype": _name(winner),
        "own": data.class_names[data.classes[row]],
        "update": Text(
            "{prototype} = {old} {sign} {rate} × ({point} − {prototype}) = {new}",
            prototype=_name(winner),
            old=before[winner],
            sign="+" if pulled else "−",
            rate=rate,
            point=name,
            new=free,
        ),
    }
    if pulled:
        caption = Text(
            "{measured} The nearest, {prototype}, shares its class “{own}” and moves closer: {update}.",
            **facts,
        )
    else:
        caption = Text(
            "{measured} The nearest, {prototype}, is not of its class “{own}” and moves away: {update}.",
            **facts,
        )
    if (free != after[winner]).any():
        caption = Text(
            "{move} The edge of the data stops it at {position}.", move=caption, position=after[winner]
        )
    title = Text("Epoch {epoch}: read {point} = {position}", epoch=epoch + 1, point=name, position=point)
    marks = _marks(data, after, book.classes, (before,)) + measuring_marks(point, before, distances)
    table = _table(book, [(Text("Distance"), distances)])
    table = table and replace(table, lit=[(winner, column) for column in range(len(point) + 1)])
    return Scene(title, caption, book.winners, PULL if pulled else PUSH, marks, table)


def _batch_scene(book: _Codebook, before: Floats, epoch: int, rate: float, rows: int, pulls: int) -> Scene:
    after = book.positions()
    caption = Text(
        "At the rate η = {rate}, {pulls} rows pulled their nearest prototype and {pushes} pushed it away. "
        "The prototypes are now {positions}.",
        rate=rate,
        pulls=pulls,
        pushes=rows - pulls,
        positions=list_centers(after, "p"),
    )
    title = Text("Epoch {epoch}: read {count} rows", epoch=epoch + 1, count=rows)
    table = _table(book, [(Text("Moved by"), np.linalg.norm(after - before, axis=1))])
    return Scene(
        title, caption, book.winners, EPOCH, _marks(book.data, after, book.classes, (before,)), table
    )


def _assignment_scene(book: _Codebook, cells: Ints) -> Scene:
    data, positions = book.data, book.positions()
    table = distance_sheet(data, cells, positions)
    return Scene(
        Text("Give each row to its nearest prototype"),
        Text(
            "The prototypes' cells are the clusters: {members}.",
            members=list_members(data, cells, len(positions)),
        ),
        cells,
        ASSIGN,
        _marks(data, positions, book.classes),
        table and replace(table, column_names=center_names(len(positions), "p")),
    )
