"""Kohonen's self-organizing map, whose units are then grouped by Ward's linkage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.som.kernels import Net, net_edges
from cluster_gui.algorithms.som.story import UNIT, knot_scene, net_marks, training_scene
from cluster_gui.core.arrays import as_ints
from cluster_gui.core.charts import Chart, UMatrix
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Integer
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine
from cluster_gui.methods.common_parameters import SEED
from cluster_gui.methods.steps import Step, Steps
from cluster_gui.methods.unit_method import UnitMethod, UnitModel, uncut_units

_LONGEST_GUESSED_SIDE = 15
_STEPS_PER_UNIT = 100
_SINGLE_STEPS, _SHOWN_STEPS = 5, 30

_ROWS = Integer(Text("Map rows"), Text("The net's height, in units."), maximum=100)
_COLS = Integer(Text("Map columns"), Text("The net's width, in units."), maximum=100)
_EPOCHS = Integer(
    Text("Epochs"), Text("How many times each point is shown to the net."), maximum=100_000, advanced=True
)


@dataclass(frozen=True, eq=False, kw_only=True)
class MapModel(UnitModel):
    cols: int

    def is_sound(self) -> bool:
        return super().is_sound() and self.cols > 0 and len(self.units) % self.cols == 0

    @property
    def rows(self) -> int:
        return len(self.units) // self.cols


@dataclass(frozen=True, kw_only=True)
class SelfOrganizingMap(UnitMethod[MapModel]):
    about = About(
        Text("Self-organizing map (SOM)"),
        Family.PROTOTYPE,
        Text(
            "Drapes a net of units over the points, so that neighbors on it are alike, and groups the units."
        ),
        "T. Kohonen (1990). The self-organizing map. Proceedings of the IEEE 78(9), 1464-1480.",
        (
            Text("Start the units' weights at random"),
            FormulaLine(
                Text("Show a point: the nearest unit and its neighbors on the net move toward it"),
                "w ← w + η exp(−g^2 / 2σ^2) (x − w)",
            ),
            Text("Repeat, with a falling rate and a shrinking neighborhood"),
            Text("Group the units that have points into k clusters by Ward's linkage"),
        ),
    )
    unit_name = UNIT
    more_units = Text("If the rows allow more, enlarge the map.")

    rows: int | None = _ROWS.default(None)
    cols: int | None = _COLS.default(None)
    epochs: int | None = _EPOCHS.default(None)
    seed: int = SEED.default(0)

    def _counted_units(self, count: int) -> Text:
        return Text("{count} map {count:unit|units}", count=count)

    def steps(self, data: Dataset) -> Steps[MapModel]:
        rows, cols, epochs = self._sizes(len(data))
        net = Net(data.points, rows, cols, epochs, self.seed)
        yield Step(0.0, partial(knot_scene, data, net))
        later = net.total * np.linspace(0, 1, _SHOWN_STEPS + 1)[1:] ** 2  # Most happens early.
        for stop in np.union1d(np.arange(_SINGLE_STEPS) + 1, as_ints(later)).tolist():
            if (start := net.done) < stop <= net.total:
                net.train(stop)
                yield Step(stop / net.total, partial(training_scene, data, net, start))
        estimates = self.estimated(rows=rows, cols=cols, epochs=epochs)
        return MapModel(**uncut_units(data, net.units, with_empty=False), cols=cols, estimates=estimates)

    def _sizes(self, count: int) -> tuple[int, int, int]:
        """The rows, columns and epochs. The usual rule gives n points 5 √n units."""
        side = min(_LONGEST_GUESSED_SIDE, math.ceil(math.sqrt(5 * math.sqrt(count))))
        rows, cols = self.rows or side, self.cols or side
        return (
            rows,
            cols,
            self.epochs or min(_EPOCHS.maximum, math.ceil(_STEPS_PER_UNIT * rows * cols / count)),
        )

    def why_not_by_hand(self) -> Text:
        return Text(
            "A self-organizing map takes many random steps, so it gives no exercises to work by hand."
        )

    def marks(self, data: Dataset, model: MapModel) -> Sequence[Mark]:
        return net_marks(model.units, model.rows, model.cols, model.unit_labels())

    def charts(self, data: Dataset, model: MapModel) -> Sequence[Chart]:
        these, those = net_edges(model.rows, model.cols)
        lengths = np.linalg.norm(model.units[these] - model.units[those], axis=1)
        ends, count = np.append(these, those), len(model.units)
        gaps = np.bincount(ends, np.tile(lengths, 2), count) / np.bincount(ends, minlength=count).clip(1)
        return [UMatrix(gaps.reshape(-1, model.cols), model.unit_labels().reshape(-1, model.cols))]

    def cost(self, rows: int, columns: int) -> Cost:
        height, width, epochs = self._sizes(max(rows, 1))
        seconds = rows * (epochs + 1) * (height * width * (columns + 4) * 5e-10 + 4e-7)
        return Cost(seconds, memory=(rows + 10 * height * width) * (columns + 6) * 16)
