"""What methods share whose clusters are the regions around their centers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.marks import Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.center_scenes import center_marks, explain_nearest
from cluster_gui.methods.model import CenterModel, reported

Centered = TypeVar("Centered", bound=CenterModel)


@dataclass(frozen=True, eq=False, kw_only=True)
class IteratedModel(CenterModel):
    rounds: int = reported(Text("Rounds"))


class CenterMethod(Algorithm[Centered]):
    def explain(self, data: Dataset, model: Centered, point: int) -> Text:
        return explain_nearest(data, model.centers, point, model.labels[point])

    def marks(self, data: Dataset, model: Centered) -> Sequence[Mark]:
        return center_marks(model.centers)

    def predict(self, data: Dataset, model: Centered, points: Floats) -> Ints:
        return data.geometry.place(points, model.centers)


def usual_soft_rounds(columns: int) -> float:
    """How many rounds a method with memberships takes from k-means' start. More columns settle sooner."""
    return 3 + 50 / math.sqrt(columns)
