"""How the replay shows the merges."""

import re
from collections.abc import Sequence

import numpy as np

from cluster_gui.algorithms.agglomerative.questions import merge_questions
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints
from cluster_gui.core.marks import Highlight, Links
from cluster_gui.core.memo import once_per_object
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.kernels.linkage.linkages import EUCLIDEAN_ONLY, LINKAGES
from cluster_gui.kernels.merges import first_rows_after, steady_labels
from cluster_gui.methods.agglomeration import Agglomeration
from cluster_gui.methods.captions import MERGE_PHASE, join, name_members
from cluster_gui.methods.steps import Scene, StepTable, unread

_START, _MERGE = range(2)  # Lines of the pseudocode.


def merge_formulas(linkage: str, data: Dataset) -> dict[int, str]:
    return {_MERGE: "S_{pq} = max S_{ij}"} if _likeness(linkage, data) else {}


def singletons_scene(linkage: str, data: Dataset) -> Scene:
    return Scene(
        Text("Each point is a cluster"),
        Text("There {count:is|are} {count} {count:cluster|clusters} of one point.", count=len(data)),
        unread(data),
        _START,
        table=_matrix(linkage, data, 0),
    )


def merge_scene(linkage: str, data: Dataset, run: Agglomeration, merge: int) -> Scene:
    before, after = first_rows_after(run.merges, merge), first_rows_after(run.merges, merge + 1)
    pair = run.merges.these[merge], run.merges.those[merge]
    one, other = (np.flatnonzero(before == first) for first in pair)
    names, union, height = _names(data, run, merge), _union_name(data, merge), run.merges.heights[merge]
    a, b = names[pair[0]], names[pair[1]]
    members = np.union1d(one, other)
    merged = {"a": a, "b": b, "union": union, "members": name_members(data, members)}
    likeness = _likeness(linkage, data)
    if likeness:
        height = likeness.undo(height)
        sentence = Text(
            "The greatest similarity is S({a}, {b}) = {height}, so they merge into {union} = {members}.",
            height=height,
            **merged,
        )
    else:
        sentence = Text(
            "The least distance is D({a}, {b}) = {height}, so they merge into {union} = {members}.",
            height=height,
            **merged,
        )
    sentences = [sentence]
    if merge + 2 < len(data):
        sentences.append(_update_rule(linkage, union, a, b, len(one), len(other), similar=bool(likeness)))
    start, end = _measured_ends(linkage, data, one, other)
    colors, remaining = _colors(run, merge + 1), _names(data, run, merge + 1)
    labels = np.array([colors.get(first, UNREAD) for first in after.tolist()])
    column, row = sorted(list(names).index(first) for first in pair)
    matrix = _matrix(linkage, data, merge, [(row, column)])
    return Scene(
        Text("Merge {a} and {b}", a=a, b=b),
        join(sentences),
        labels,
        _MERGE,
        [Links(start, end, np.array([NOISE]), np.array([height])), Highlight(data.points[members])],
        matrix,
        tree_row=merge,
        phase=MERGE_PHASE,
        group_names={color: remaining[first] for first, color in colors.items()},
        merge_names=_merge_names(data, run, merge),
        questions=merge_questions(data, before, names, pair, matrix),
    )


def batch_scene(linkage: str, data: Dataset, run: Agglomeration, start: int, stop: int) -> Scene:
    heights, count = run.merges.heights[start:stop], len(data) - stop
    if stop - start == 1:
        before = first_rows_after(run.merges, start)
        sizes = np.bincount(before)
        title = Text("Merge {number}", number=stop)
        caption = Text(
            "The closest clusters, of {one} and {other} points, merge at distance {height}, which leaves "
            "{count} {count:cluster|clusters}.",
            one=sizes[before[run.merges.these[start]]],
            other=sizes[before[run.merges.those[start]]],
            height=heights[0],
            count=count,
        )
    else:
        title = Text("Merges {first} to {last}", first=start + 1, last=stop)
        caption = Text(
            "The closest clusters merge at distances from {low} to {high}, which leaves {count} "
            "{count:cluster|clusters}.",
            low=heights.min(),
            high=heights.max(),
            count=count,
        )
    labels = steady_labels(first_rows_after(run.merges, stop))
    return Scene(title, caption, labels, _MERGE, tree_row=stop - 1, phase=MERGE_PHASE)


def _measured_ends(linkage: str, data: Dataset, one: Ints, other: Ints) -> tuple[Floats, Floats]:
    """The pair of points that decides single or complete linkage; otherwise the two means."""
    these, those = data.points[one], data.points[other]
    if linkage not in ("single", "complete"):
        return these.mean(axis=0, keepdims=True), those.mean(axis=0, keepdims=True)
    table = data.geometry.between(one, other)
    this, that = divmod(int(table.argmin() if linkage == "single" else table.argmax()), len(those))
    return these[[this]], those[[that]]


def _update_rule(
    linkage: str, union: str, a: str, b: str, a_size: int, b_size: int, *, similar: bool
) -> Text:
    """The formula of Lance and Williams, with this merge's names and sizes."""
    letter, nearest, farthest = ("S", "max", "min") if similar else ("D", "min", "max")
    new = f"{letter}(K, {union})"
    to_a = f"{letter}(K, {a})"
    to_b = f"{letter}(K, {b})"
    between = f"D({a}, {b})"
    size = a_size + b_size
    weighted_a = _times(a_size, to_a)
    weighted_b = _times(b_size, to_b)
    formulas = {
        "single": f"{new} = {nearest}({to_a}, {to_b})",
        "complete": f"{new} = {farthest}({to_a}, {to_b})",
        "average": f"{new} = ({weighted_a} + {weighted_b}) / {size}",
        "weighted": f"{new} = ({to_a} + {to_b}) / 2",
        "centroid": f"{new}² = ({weighted_a}² + {weighted_b}²) / {size} "
        f"− {_times(a_size * b_size, between)}² / {size**2}",
        "median": f"{new}² = ({to_a}² + {to_b}²) / 2 − {between}² / 4",
        "ward": f"{new}² = ((|K| + {a_size}) {to_a}² + (|K| + {b_size}) {to_b}² "
        f"− |K| {between}²) / (|K| + {size})",
    }
    return Text("For every other cluster K, {formula}.", formula=formulas[linkage])


def _times(factor: int, term: str) -> str:
    return term if factor == 1 else f"{factor} {term}"


def _names(data: Dataset, run: Agglomeration, done: int) -> dict[int, str]:
    """Each remaining cluster's name, by its first row: G3 is the one that the third merge made."""
    names = dict(enumerate(data.names()))
    for merge in range(done):
        names[int(run.merges.these[merge])] = _union_name(data, merge)
        del names[int(run.merges.those[merge])]
    return names


def _merge_names(data: Dataset, run: Agglomeration, merge: int) -> dict[int, str]:
    """The groups in this merge's matrix and the one that it makes, by the merges that made them."""
    if len(data) > TABLE_ROWS:
        return {}
    spoken_of = {*_names(data, run, merge).values(), _union_name(data, merge)}
    return {each: name for each in range(merge + 1) if (name := _union_name(data, each)) in spoken_of}


def _colors(run: Agglomeration, done: int) -> dict[int, int]:
    """A label for each group, by its first row. The lowest free one is taken, as those look least alike."""
    colors: dict[int, int] = {}
    for kept, gone in zip(run.merges.these[:done].tolist(), run.merges.those[:done].tolist(), strict=True):
        own = [colors.pop(first) for first in (kept, gone) if first in colors]
        colors[kept] = min(own or set(range(len(colors) + 1)) - set(colors.values()))
    return colors


def _matrix(linkage: str, data: Dataset, done: int, lit: Sequence[tuple[int, int]] = ()) -> StepTable | None:
    """As it was after `done` merges. The run itself has gone on, so they are made again."""
    if len(data) > TABLE_ROWS:
        return None
    run = Agglomeration(data.geometry, LINKAGES.index(linkage))
    run.advance(done)
    names, values = list(_names(data, run, done).values()), run.distances()
    if likeness := _likeness(linkage, data):
        return StepTable(
            Text("Similarity matrix S({step})", step=done), names, names, likeness.undo(values), lit
        )
    return StepTable(Text("Distance matrix D({step})", step=done), names, names, values, lit)


def _likeness(linkage: str, data: Dataset) -> Dissimilarity | None:
    """The way back to similarities, under the linkages whose heights have one."""
    return None if linkage in EUCLIDEAN_ONLY else data.encoding.stage(Dissimilarity)


def _union_name(data: Dataset, merge: int) -> str:
    return f"G{_last_taken(data) + merge + 1}"


@once_per_object
def _last_taken(data: Dataset) -> int:
    """Textbooks that call their objects G1 to G5 go on with G6."""
    taken = (re.fullmatch(r"G(\d{1,9})", name) for name in data.names()) if len(data) <= DETAILED_ROWS else ()
    return max((int(found[1]) for found in taken if found), default=0)
