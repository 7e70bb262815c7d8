"""Recording a run's steps, within a memory budget, by running the same generator again."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import NOISE, AnyArray
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS
from cluster_gui.data.geometry import Need
from cluster_gui.methods.captions import START_PHASE, cut_off, join, listing, spelled
from cluster_gui.methods.center_method import IteratedModel
from cluster_gui.methods.center_scenes import list_centers, list_central_rows, list_members
from cluster_gui.methods.driver import run
from cluster_gui.methods.model import CenterModel
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Objective, Scene, Step
from cluster_gui.methods.tree_method import Hierarchy

BYTE_BUDGET = 2**28
_LISTED_SIZES = 12


class ReplayPhase(NamedTuple):
    """A stretch of the timeline, which lasts until the next begins."""

    name: Text
    first: int


@dataclass(frozen=True, eq=False)
class Replay:
    """The recorded steps, then those that depend on late parameters, and last the result itself."""

    result: Result
    steps: tuple[Scene, ...]
    closing: Sequence[Callable[[], Scene]]  # Each is quick to make, and too large to keep.
    stride: int = 1  # One step in this many was kept.
    phases: tuple[ReplayPhase, ...] = ()

    def __len__(self) -> int:
        return len(self.steps) + len(self.closing)

    def __getitem__(self, index: int) -> Scene:
        index = range(len(self))[index]
        return self.steps[index] if index < len(self.steps) else self.closing[index - len(self.steps)]()

    def ending_in(self, result: Result) -> "Replay":
        """For a result that differs in late parameters only. It may take a while."""
        closing = result.closing_scenes()
        names = [*(scene.phase for scene in self.steps), *(make().phase for make in closing[:1])]
        phases = *_phases(names), ReplayPhase(Text("Result"), len(self.steps) + len(closing))
        return replace(self, result=result, closing=[*closing, partial(final_scene, result)], phases=phases)

    def criteria(self, step: int) -> list[Objective]:
        """The criterion each time that it was worked out, up to this step. Trials have one of their own."""
        known = [scene.criterion for scene in self.steps[: step + 1] if scene.criterion]
        return [each for each in known if each.name.template == known[-1].name.template]

    @property
    def batched(self) -> bool:
        return self.stride > 1 or len(self.result.data) > DETAILED_ROWS


def record(result: Result, byte_budget: int = BYTE_BUDGET) -> Replay:
    kept: list[tuple[Scene, int]] = []
    seen, stride, held = 0, 1, 0

    def watch(step: Step) -> None:
        nonlocal seen, stride, held
        if seen % stride == 0:
            kept.append(_copied(step.scene()))
            held += kept[-1][1]
            while held > byte_budget and len(kept) > 1:
                del kept[1::2]
                stride, held = stride * 2, sum(size for _, size in kept)
        seen += 1

    run(result.algorithm, result.data, watch=watch, order=result.reading.order)
    scenes = _revealing([scene for scene, _ in kept], grows=isinstance(result.algorithm, Hierarchy))
    return Replay(result, scenes, (), stride).ending_in(result)


def final_scene(result: Result) -> Scene:
    sizes = cut_off(result.sizes[:_LISTED_SIZES].tolist(), result.cluster_count)
    sentences = [
        Text("{count} {count:cluster|clusters}, of size {sizes}.", count=result.cluster_count, sizes=sizes)
    ]
    if not result.cluster_count:
        sentences = []
    elif len(result.data) <= TABLE_ROWS:
        members = list_members(result.data, result.labels, result.cluster_count)
        sentences.append(Text("Clusters: {members}.", members=members))
    if len(result.data) <= TABLE_ROWS and (centers := _listed_centers(result)):
        sentences.append(spelled(Text("Centers: {centers}.", centers=centers), result.data))
    if result.noise_count and len(result.data) <= TABLE_ROWS:
        noise = listing(np.flatnonzero(result.labels == NOISE), result.data.name)
        sentences.append(Text("Noise: {names}.", names=noise))
    elif result.noise_count:
        sentences.append(Text("{count} {count:point is|points are} noise.", count=result.noise_count))
    caption = join([*sentences, *result.model.notes])
    line = len(result.algorithm.about.pseudocode) - 1
    return Scene(Text("Result"), caption, result.labels, line, result.marks)


def _listed_centers(result: Result) -> Sequence[object]:
    """Means by their coordinates, and centers that are rows, such as medoids, by name."""
    model, data = result.model, result.data
    if not isinstance(model, CenterModel):
        return []
    if isinstance(model, IteratedModel) and result.algorithm.needs() is Need.MEANS:
        return list_centers(model.centers)
    same = (model.centers[:, None] == data.points).all(axis=2)
    return list_central_rows(data, same.argmax(axis=1)) if same.any(axis=1).all() else []


def _phases(names: Sequence[Text | None]) -> list[ReplayPhase]:
    """Steps that come before any named phase are the start, unless no phase is named at all."""
    phases = [ReplayPhase(names[0] or (START_PHASE if any(names) else Text("Steps")), 0)] if names else []
    for step, name in enumerate(names):
        if name and (name.template, name.values) != (phases[-1].name.template, phases[-1].name.values):
            phases.append(ReplayPhase(name, step))
    return phases


def _revealing(scenes: Sequence[Scene], *, grows: bool) -> tuple[Scene, ...]:
    """The scenes, each with as much of the result's chart as is known by then: at first, nothing.

    A tree that `grows` comes row by row, from the bottom or the top. Any other is whole once a step is on it.
    """
    rows = [scene.tree_row for scene in scenes if scene.tree_row is not None]
    made: range | None = range(0)
    revealing = []
    for scene in scenes:
        if (row := scene.tree_row) is not None:
            grown = range(row + 1) if rows[0] <= rows[-1] else range(row, len(scene.labels) - 1)
            made = grown if grows else None
        revealing.append(replace(scene, revealed=made) if scene.revealed is None else scene)
    return tuple(revealing)


def _copied(scene: Scene) -> tuple[Scene, int]:
    """A copy that shares no live array, and its size in bytes."""
    narrowest = np.min_scalar_type(-max(2, int(scene.labels.max()) + 1))
    labels: AnyArray = scene.labels.astype(narrowest)
    copies: dict[int, object] = {id(scene.labels): labels}
    copied = replace(copy.deepcopy(scene, copies), labels=labels)
    overhead = 200 * len(copies)
    return copied, overhead + sum(value.nbytes for value in copies.values() if isinstance(value, np.ndarray))
