"""Marks, tables and sentences that the methods with moving centers share."""

from collections.abc import Sequence

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats
from cluster_gui.core.marks import MOST_MARKS, Centers, Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import START_PHASE, cluster_name, cut_off, name_members, round_phase
from cluster_gui.methods.steps import Scene, StepTable, unread

LISTED_CENTERS = 8  # A caption spells out this many centers at most.


def center_name(center: int) -> str:
    return f"Z{center + 1}"


def center_names(count: int, letter: str = "Z") -> list[str]:
    return [f"{letter}{center + 1}" for center in range(count)]


def center_marks(centers: Floats, path: Sequence[Floats] = (), names: Sequence[str] = ()) -> list[Mark]:
    """The centers, each with a trail through its earlier positions in `path`."""
    if not 0 < len(centers) <= MOST_MARKS:
        return []
    clusters = np.arange(len(centers))
    recent = path[-(MOST_MARKS // len(centers)) :]
    if not recent:
        return [Centers(centers, clusters, tuple(names))]
    starts, ends = np.vstack(recent), np.vstack([*recent[1:], centers])
    return [
        Links(starts, ends, np.tile(clusters, len(recent)), dashed=False, faint=True),
        Centers(centers, clusters, tuple(names)),
    ]


def spokes(data: Dataset, labels: Ints, centers: Floats) -> list[Mark]:
    """On small data, a line from each point to its center."""
    return [Links(data.points, centers[labels], labels)] if len(data) <= TABLE_ROWS else []


def list_centers(centers: Floats, letter: str = "Z") -> list[object]:
    """For a caption: Z1 = (0, 0), Z2 = (1, 0)."""
    named = zip(center_names(LISTED_CENTERS, letter), centers, strict=False)
    listed: list[object] = [Text("{name} = {value}", name=name, value=center) for name, center in named]
    return cut_off(listed, len(centers))


def list_central_rows(data: Dataset, rows: Sequence[int] | Ints) -> list[str]:
    """For a caption, where the centers are rows: Z1 = A, Z2 = D."""
    names = [
        f"{center_name(cluster)} = {data.name(row)}" for cluster, row in enumerate(rows[:LISTED_CENTERS])
    ]
    return cut_off(names, len(rows))


def list_members(data: Dataset, labels: Ints, count: int) -> list[object]:
    """For a caption: each cluster's points by name on small data, else its size."""
    listed: list[object] = []
    for cluster in range(min(count, LISTED_CENTERS)):
        name, members = cluster_name(data, cluster), labels == cluster
        if len(data) <= TABLE_ROWS:
            listed.append(f"{name} = {name_members(data, np.flatnonzero(members))}")
        else:
            listed.append(Text("{name} has {count} {count:point|points}", name=name, count=members.sum()))
    return cut_off(listed, count)


def point_table(title: Text, data: Dataset, values: Floats, labels: Ints, letter: str = "Z") -> StepTable:
    """A row for each point and a column for each center, with the point's own center lit."""
    centers, lit = center_names(values.shape[1], letter), list(enumerate(labels.tolist()))
    return StepTable(title, data.names(), centers, values, lit, cluster_columns=len(centers))


def distances_to(points: Floats, centers: Floats) -> Floats:
    """The table of Euclidean distances from a few points."""
    return as_floats(np.linalg.norm(points[:, None] - centers, axis=2))


def distance_sheet(data: Dataset, labels: Ints, centers: Floats) -> StepTable | None:
    if max(len(data), len(centers)) > TABLE_ROWS:
        return None
    return point_table(Text("Distances to the centers"), data, distances_to(data.points, centers), labels)


def center_table(
    data: Dataset, centers: Floats, extra: Sequence[tuple[Text | str, Floats | Ints]] = (), letter: str = "Z"
) -> StepTable | None:
    """A row for each center: its coordinates, then the `extra` columns."""
    if len(centers) > TABLE_ROWS:
        return None
    features, cells = data.encoding.shown(centers)
    if len(features) > TABLE_ROWS:
        return None
    words = {
        place: list(column)
        for place, column in enumerate(cells.T)
        if any(isinstance(cell, str) for cell in column)
    }
    numbers = np.where(np.isin(np.arange(len(features)), list(words)), np.nan, cells)
    names = [*features, *(name for name, _ in extra)]
    values = as_floats(np.column_stack([numbers, *(column for _, column in extra)]))
    return StepTable(Text("Cluster centers"), center_names(len(centers), letter), names, values, words=words)


def start_scene(data: Dataset, centers: Floats, line: int) -> Scene:
    caption = Text("The starting centers are {centers}.", centers=list_centers(centers))
    table = center_table(data, centers)
    return Scene(
        Text("Starting centers"), caption, unread(data), line, center_marks(centers), table, phase=START_PHASE
    )


def assign_scene(
    data: Dataset, number: int, labels: Ints, centers: Floats, line: int, path: Sequence[Floats] = ()
) -> Scene:
    caption = nearest_caption(data, labels, len(centers))
    title = Text("Round {round}: assign the points", round=number)
    marks = [*spokes(data, labels, centers), *center_marks(centers, path)]
    table = distance_sheet(data, labels, centers)
    return Scene(title, caption, labels, line, marks, table, phase=round_phase(number))


def membership_sheet(title: Text, data: Dataset, memberships: Floats, letter: str = "Z") -> StepTable | None:
    if max(memberships.shape) > TABLE_ROWS:
        return None
    return point_table(title, data, memberships, memberships.argmax(axis=1), letter)


def list_memberships(memberships: Floats) -> list[object]:
    """For a caption: one point's memberships, or the greatest of them if there are many."""
    clusters = np.sort(np.argsort(-memberships, kind="stable")[:LISTED_CENTERS])
    return [
        Text("{share} in cluster {cluster}", share=memberships[each], cluster=each + 1) for each in clusters
    ]


def explain_memberships(data: Dataset, memberships: Floats, point: int, label: int) -> Text:
    return Text(
        "{point} has memberships of {shares}. The greatest puts it in cluster {cluster}.",
        point=data.name(point),
        shares=list_memberships(memberships[point]),
        cluster=label + 1,
    )


def explain_nearest(data: Dataset, centers: Floats, point: int, label: int) -> Text:
    [distances] = distances_to(data.points[point : point + 1], centers)
    distances[distances <= 16 * np.spacing(np.abs(data.points[point]).max())] = 0.0  # Only rounding.
    name, distance = data.name(point), distances[label]
    if len(centers) == 1:
        return Text("{point} is {distance} from Z1, the only center.", point=name, distance=distance)
    distances[label] = np.inf
    if distances.min() < distance:
        return Text(
            "{point} joined Z{own} before the centers last moved. "
            "It is now {distance} from Z{own} and {nearer} from Z{other}.",
            point=name,
            own=label + 1,
            distance=distance,
            nearer=distances.min(),
            other=distances.argmin() + 1,
        )
    return Text(
        "{point} is {distance} from Z{own}, its nearest center. "
        "The next nearest, Z{other}, is {farther} away.",
        point=name,
        distance=distance,
        own=label + 1,
        other=distances.argmin() + 1,
        farther=distances.min(),
    )


def nearest_caption(data: Dataset, labels: Ints, count: int) -> Text:
    return Text(
        "Each point goes to its nearest center: {members}.", members=list_members(data, labels, count)
    )
