"""What methods share that sum the points up in many small units, and group those by Ward's linkage."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.marks import MOST_MARKS, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.linkage.linkages import WARD
from cluster_gui.kernels.merges import Merges, first_rows_after
from cluster_gui.methods.agglomeration import Agglomeration
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.common_parameters import K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.model import Extent, Model, Positions, Size
from cluster_gui.methods.steps import Scene

_UnitPerMerge = Annotated[Ints, Extent(Size.OTHER_ITEMS, indexes=Size.ITEMS)]


@dataclass(frozen=True, eq=False, kw_only=True)
class UnitModel(Model):
    units: Positions
    nearest_unit: Annotated[Ints, Extent(Size.POINTS, indexes=Size.ITEMS)]
    merged_these: _UnitPerMerge  # Merge i joins the groups of these two units.
    merged_those: _UnitPerMerge

    def is_sound(self) -> bool:
        return len(self.merged_these) < len(self.units) and bool(self.labels.min() > NOISE)

    def unit_labels(self) -> Ints:
        """The cluster of each unit; NOISE for one that is no point's nearest."""
        labels = np.full(len(self.units), NOISE)
        labels[self.nearest_unit] = self.labels
        return labels


Summed = TypeVar("Summed", bound=UnitModel)


def uncut_units(data: Dataset, units: Floats, *, with_empty: bool) -> dict[str, Any]:
    """The fields of a `UnitModel`. Units that are no point's nearest are grouped only `with_empty`."""
    nearest, _ = nearest_centers(data.points, units)
    grouped = np.flatnonzero(np.bincount(nearest, minlength=len(units)) + int(with_empty))
    run = Agglomeration(Normed(units[grouped]), WARD)
    run.advance(len(grouped) - 1)
    return {
        "labels": np.zeros(len(data), np.int64),
        "units": units,
        "nearest_unit": nearest,
        "merged_these": grouped[run.merges.these],
        "merged_those": grouped[run.merges.those],
    }


@dataclass(frozen=True, kw_only=True)
class UnitMethod(Algorithm[Summed]):
    unit_name: ClassVar[Text]  # For the legend.
    more_units: ClassVar[Text]  # How to get them.

    k: int | None = replace(K, late=True).default(None)

    @abstractmethod
    def _counted_units(self, count: int) -> Text:
        """Such as "6 leaf entries"."""

    def finish(self, data: Dataset, model: Summed) -> Summed:
        k = self.k or min(len(model.merged_these) + 1, estimate_k(data.points))
        merges = Merges(model.merged_these, model.merged_those, np.zeros(len(model.units) - 1))
        groups = first_rows_after(merges, max(0, len(model.merged_these) + 1 - k))
        labels, notes = number_by_first_row(groups[model.nearest_unit]), []
        if (count := int(labels.max()) + 1) < k:
            notes.append(
                Text(
                    "Only {count} of the k = {k} clusters can be formed. {advice}",
                    count=count,
                    k=k,
                    advice=self.more_units,
                )
            )
        early = {name: value for name, value in model.estimates.items() if name != "k"}
        return replace(model, labels=labels, estimates=early | self.estimated(k=k), notes=notes)

    def closing_scenes(self, data: Dataset, model: Summed) -> Sequence[Callable[[], Scene]]:
        return [partial(self._grouping_scene, data, model)]

    def _grouping_scene(self, data: Dataset, model: Summed) -> Scene:
        caption = Text(
            "Ward's linkage groups {units} into {count} {count:cluster|clusters}. Each point follows the "
            "nearest of them: {members}.",
            units=self._counted_units(len(model.merged_these) + 1),
            count=model.labels.max() + 1,
            members=list_members(data, model.labels, int(model.labels.max()) + 1),
        )
        line = len(self.about.pseudocode) - 1
        return Scene(
            Text("Group by Ward's linkage"),
            caption,
            model.labels,
            line,
            self.marks(data, model),
            phase=Text("Ward"),
        )

    def marks(self, data: Dataset, model: Summed) -> Sequence[Mark]:
        if len(model.units) > MOST_MARKS:
            return ()
        return [Symbols(model.units, model.unit_labels(), "diamond", self.unit_name)]

    def explain(self, data: Dataset, model: Summed, point: int) -> Text:
        unit = model.nearest_unit[point]
        return Text(
            "{unit} {number} is the nearest to {point}, at {distance}. "
            "Ward's linkage puts it in cluster {cluster}.",
            point=data.name(point),
            unit=self.unit_name,
            number=unit + 1,
            distance=np.linalg.norm(data.points[point] - model.units[unit]),
            cluster=model.labels[point] + 1,
        )

    def predict(self, data: Dataset, model: Summed, points: Floats) -> Ints:
        labels = model.unit_labels()
        used = np.flatnonzero(labels != NOISE)
        return labels[used[nearest_centers(points, model.units[used])[0]]]
