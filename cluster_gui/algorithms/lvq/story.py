"""How the replay shows LVQ."""

from dataclasses import replace
from typing import Final

import numpy as np

from cluster_gui.algorithms.lvq.kernels import Codebook
from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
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
from cluster_gui.methods.measuring import measuring_marks, quote_distances
from cluster_gui.methods.steps import Scene, StepTable

START, EPOCH, MEASURE, PULL, PUSH, ASSIGN = range(6)
_PROTOTYPES = Text("Prototypes")
_CLASS_SHAPES: Final = "square", "triangle", "diamond", "cross", "hollow"


def prototype_name(prototype: int) -> str:
    return f"p{prototype + 1}"


def _names(data: Dataset, classes: Ints) -> list[str]:
    return [f"{prototype_name(each)} ({data.class_names[kind]})" for each, kind in enumerate(classes)]


def prototype_marks(
    data: Dataset, positions: Floats, classes: Ints, path: tuple[Floats, ...] = ()
) -> list[Mark]:
    return center_marks(positions, path, _names(data, classes))


def _marks(book: Codebook, labels: Ints, path: tuple[Floats, ...] = ()) -> list[Mark]:
    """A point's color is its prototype's, so a shape tells its class, while there are shapes enough."""
    data, classes = book.data, list[Mark]()
    if len(data) <= MOST_MARKS and len(data.class_names) <= len(_CLASS_SHAPES):
        for kind, name in enumerate(data.class_names):
            own, meaning = data.classes == kind, Text("Class “{name}”", name=name)
            classes.append(Symbols(data.points[own], labels[own], _CLASS_SHAPES[kind], meaning))
    return classes + prototype_marks(data, book.positions(), book.classes, path)


def _table(
    book: Codebook,
    positions: Floats,
    extra: list[tuple[Text | str, Floats | Ints]],
    title: Text = _PROTOTYPES,
) -> StepTable | None:
    table = center_table(book.data, positions, extra)
    return table and replace(table, title=title, row_names=_names(book.data, book.classes))


def _epoch_phase(epoch: int) -> Text:
    return Text("Epoch {epoch}", epoch=epoch + 1)


def first_prototypes_scene(book: Codebook) -> Scene:
    positions = book.positions()
    caption = Text(
        "The prototypes start at {positions}. Their classes are {classes}.",
        positions=list_centers(positions, "p"),
        classes=[book.data.class_names[kind] for kind in book.classes[:LISTED_CENTERS]],
    )
    marks, table = _marks(book, book.winners), _table(book, positions, [])
    return Scene(Text("Starting prototypes"), caption, book.winners, START, marks, table)


def row_scene(book: Codebook, before: Floats, epoch: int, rate: float, row: int) -> Scene:
    data, after, winner = book.data, book.positions(), int(book.winners[row])
    assert data.classes is not None
    point, name = data.points[row], data.name(row)
    distances = distances_to(point[None], before)[0]
    pulled = data.classes[row] == book.classes[winner]
    free = before[winner] + (rate if pulled else -rate) * (point - before[winner])
    facts = {
        "measured": quote_distances(name, distances, prototype_name),
        "point": name,
        "prototype": prototype_name(winner),
        "own": data.class_names[data.classes[row]],
        "update": Text(
            "{prototype} = {old} {sign} {rate} × ({point} − {prototype}) = {new}",
            prototype=prototype_name(winner),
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
    marks = _marks(book, book.winners, (before,)) + measuring_marks(point, before, distances)
    table = _table(book, before, [(Text("Distance"), distances)], Text("Prototypes, before the move"))
    table = table and replace(table, lit=[(winner, column) for column in range(len(point) + 1)])
    return Scene(
        title, caption, book.winners, PULL if pulled else PUSH, marks, table, phase=_epoch_phase(epoch)
    )


def batch_scene(book: Codebook, before: Floats, epoch: int, rate: float, rows: int, pulls: int) -> Scene:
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
    table = _table(book, after, [(Text("Moved by"), np.linalg.norm(after - before, axis=1))])
    return Scene(
        title,
        caption,
        book.winners,
        EPOCH,
        _marks(book, book.winners, (before,)),
        table,
        phase=_epoch_phase(epoch),
    )


def assignment_scene(book: Codebook, cells: Ints) -> Scene:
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
        _marks(book, cells),
        table and replace(table, column_names=center_names(len(positions), "p")),
    )
