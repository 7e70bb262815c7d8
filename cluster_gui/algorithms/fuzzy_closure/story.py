"""How the replay shows the closure: a matrix squared until it is transitive, and then cut."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats, as_ints
from cluster_gui.core.marks import MOST_MARKS, Links
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import TIE
from cluster_gui.kernels.merges import HEIGHT, Merges
from cluster_gui.methods.captions import CUT_PHASE
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.steps import Scene, Step, StepTable, unread

BUILD, _SQUARE, _CUT = range(3)


def squaring_steps(data: Dataset, top: float, heights: Floats, tree: Floats) -> Iterator[Step]:
    """The textbook's way to the closure, which takes cubic time and so serves small data only."""
    matrix, power = top - heights, 1

    def with_tree(scene: Callable[[], Scene], shown: Floats) -> Scene:
        return replace(scene(), revealed=_settled_merges(tree, top - shown - TIE * top))

    yield Step(0.1, partial(with_tree, partial(_matrix_scene, data, matrix), matrix))
    while True:
        square = np.minimum(matrix[:, :, None], matrix).max(axis=1)
        raised = np.argwhere(square > matrix + TIE * top)
        scene = partial(_square_scene, data, matrix, square, raised, power)
        yield Step(0.5, partial(with_tree, scene, square))
        if not len(raised):
            return
        matrix, power = square, 2 * power


def _settled_merges(tree: Floats, heights: Floats) -> Ints:
    """The rows of the tree within which every pair has come down to its final height."""
    members, settled = {leaf: [leaf] for leaf in range(len(heights))}, []
    for row, (left, right) in enumerate(tree[:, :HEIGHT].astype(int).tolist()):
        one, other = members.get(left), members.get(right)
        if one and other and heights[np.ix_(one, other)].max() <= tree[row, HEIGHT]:
            members[len(heights) + row] = one + other
            settled.append(row)
    return as_ints(settled)


def _power_name(power: int) -> str:
    return "R" if power == 1 else "R" + str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _matrix_scene(data: Dataset, matrix: Floats) -> Scene:
    title = Text("Fuzzy similarity matrix R")
    caption = Text(
        "R gives the similarity of each pair. It is reflexive and symmetric. "
        "A group appears in the tree once all its pairs have their final values."
    )
    table = StepTable(title, data.names(), data.names(), matrix)
    return Scene(title, caption, unread(data), BUILD, table=table)


def _square_scene(data: Dataset, matrix: Floats, square: Floats, raised: Ints, power: int) -> Scene:
    names, marks = {"old": _power_name(power), "new": _power_name(2 * power)}, []
    if len(raised):
        one, other = raised[0]
        via = int((np.minimum(matrix[one], matrix[other]) >= square[one, other] - TIE).argmax())
        caption = Text(
            "{count} {count:pair rises|pairs rise}. By way of {via}, r({one}, {other}) goes from {before} "
            "to min({first}, {second}) = {after}.",
            count=len(raised) // 2,
            via=data.name(via),
            one=data.name(one),
            other=data.name(other),
            before=matrix[one, other],
            first=matrix[one, via],
            second=matrix[via, other],
            after=square[one, other],
        )
        marks = [Links(data.points[[one, via]], data.points[[via, other]], np.full(2, NOISE))]
    else:
        caption = Text("{new} = {old}, so {old} is transitive: it is the closure t(R).", **names)
    title = Text("{new} = {old} ∘ {old}", **names)
    table = StepTable(
        title, data.names(), data.names(), square, [(row, column) for row, column in raised.tolist()]
    )
    return Scene(title, caption, unread(data), _SQUARE, marks, table, phase=Text("Squaring"))


def spanning_scene(data: Dataset, merges: Merges) -> Scene:
    caption = Text(
        "The matrix is too large to square. Each entry of its closure is the weakest link on the way between "
        "two points in the tree of strongest links, so that tree is built instead."
    )
    edges = Links(
        data.points[merges.these], data.points[merges.those], np.full(len(data) - 1, NOISE), dashed=False
    )
    marks = [edges] if len(data) <= MOST_MARKS else []
    return Scene(
        Text("Strongest links"), caption, unread(data), _SQUARE, marks, revealed=range(len(data) - 1)
    )


def level_scene(data: Dataset, labels: Ints, level: float) -> Scene:
    caption = Text(
        "Points whose entry in t(R) is at least {level} are equivalent: {members}.",
        level=level,
        members=list_members(data, labels, int(labels.max()) + 1),
    )
    title, table = Text("Cut at λ = {level}", level=level), None
    if len(data) <= TABLE_ROWS:
        same = labels[:, None] == labels
        lit = [(row, column) for row, column in np.argwhere(same).tolist()]
        table = StepTable(title, data.names(), data.names(), as_floats(same), lit)
    return Scene(title, caption, labels, _CUT, table=table, phase=CUT_PHASE, shows_cut=True)
