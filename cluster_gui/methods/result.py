"""A finished clustering, tied to the data and settings that made it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from cluster_gui.core.arrays import NOISE, AnyArray, Floats, Ints
from cluster_gui.core.charts import Chart, Curve
from cluster_gui.core.errors import UserError
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Points
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.new_rows import encode_new_rows
from cluster_gui.data.row_names import points_named
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.captions import FormulaLine, spelled
from cluster_gui.methods.equivalent import Equivalent
from cluster_gui.methods.model import CenterModel, Model, SoftModel, TreeModel
from cluster_gui.methods.reading import Reading
from cluster_gui.methods.steps import Scene


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A clustering. All that it gives by point is in the order of `data`, however the algorithm read them."""

    algorithm: Algorithm  # As asked for: what was left out is None.
    data: Dataset
    reading: Reading
    model: Model  # In the order of `reading`.
    unfinished: Model  # Results that differ in late parameters only share it.
    seconds: float = 0.0
    remarks: tuple[Text, ...] = ()  # From whoever asked for the run, such as Suggest's reason.

    @cached_property
    def labels(self) -> Ints:
        """The cluster of each of `rows`, from 0; -1 is noise."""
        return self.reading.values(self.model.labels)

    @property
    def rows(self) -> Ints:
        """The table rows used, in order. Labels, memberships and the tree's leaves follow them."""
        return self.data.rows

    @property
    def centers(self) -> AnyArray | None:
        """The method's own centers, in the original units. For a category, a center holds a mode."""
        return None if self.center_values is None else self.data.encoding.cells(self.center_values)

    @cached_property
    def center_values(self) -> Floats | None:
        """The centers with each category as its code. A matrix of distances has none."""
        if self.data.is_matrix or not isinstance(self.model, CenterModel):
            return None
        return self.data.values_at(self.model.centers, self.labels)

    @cached_property
    def tree(self) -> Floats | None:
        """SciPy's linkage matrix, for the hierarchical methods."""
        return self.reading.tree(self.model.tree) if isinstance(self.model, TreeModel) else None

    @cached_property
    def memberships(self) -> Floats | None:
        return self.reading.values(self.model.memberships) if isinstance(self.model, SoftModel) else None

    @cached_property
    def suited(self) -> Algorithm:
        """The algorithm with the choices that follow from the kind of data."""
        return self.algorithm.suited_to(self.data.usual_distance)

    @cached_property
    def pseudocode(self) -> tuple[Text, ...]:
        """With the formulas of these settings."""
        lines, formulas = self.algorithm.about.pseudocode, self.suited.formulas(self.data)
        return tuple(
            FormulaLine(line, formulas[place]) if place in formulas else line
            for place, line in enumerate(lines)
        )

    @cached_property
    def settled(self) -> Algorithm:
        """The algorithm with those choices and its estimates filled in."""
        return self.suited.with_values(**self.algorithm.implied(), **self.model.estimates)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every value used, estimated ones included."""
        return self.settled.values()

    @property
    def messages(self) -> list[Text]:
        """Every remark on the file, its rows and the run."""
        return [*self.data.table.notes, *self.data.notes, *self.model.notes, *self.remarks]

    @property
    def notes(self) -> list[str]:
        return list(map(str, self.messages))

    @cached_property
    def sizes(self) -> Ints:
        """The number of points in each cluster."""
        return np.bincount(self.labels - NOISE)[1:]

    @property
    def cluster_count(self) -> int:
        return len(self.sizes)

    @property
    def noise_count(self) -> int:
        return len(self.labels) - int(self.sizes.sum())

    def predict(self, rows: Any) -> Ints:
        """The cluster of each row of an array, a DataFrame or a table, in the original units.

        It is -1 for a row that is noise, fails a condition, or lacks a value where such rows are left out.
        """
        points, complete = encode_new_rows(self.data, rows)
        labels = np.full(len(complete), NOISE)
        if len(points):
            labels[complete] = self.place(points)
        return labels

    def place(self, points: Floats) -> Ints:
        """The clusters of encoded points."""
        return self._method.predict(self.reading.data, self.model, points)

    def explain(self, point: int) -> Text:
        """Why the row `rows[point]` is in its cluster."""
        return spelled(
            self._method.explain(self.reading.data, self.model, self.reading.place_of(point)), self.data
        )

    @cached_property
    def marks(self) -> Sequence[Mark]:
        return self._method.marks(self.reading.data, self.model)

    @cached_property
    def charts(self) -> Sequence[Chart]:
        return list(map(self.reading.chart, self._method.charts(self.reading.data, self.model)))

    def curves(self) -> Sequence[Curve]:
        return self._method.curves(self.reading.data, self.model)

    def equivalent(self) -> Equivalent | None:
        return self._method.in_library_terms(self.reading.data, self.model).equivalent(self.data)

    def closing_scenes(self) -> list[Callable[[], Scene]]:
        scenes = self._method.closing_scenes(self.reading.data, self.model)
        return [partial(self.reading.scene, scene) for scene in scenes]

    @cached_property
    def _method(self) -> Algorithm:
        return with_points_encoded(self.settled, self.data)

    def __repr__(self) -> str:
        return f"<Result of {self.algorithm.id()}: {len(self.labels)} rows, {self.cluster_count} clusters>"


def with_points_encoded(algorithm: Algorithm, data: Dataset) -> Algorithm:
    """The algorithm as its own methods need it: any points among its parameters are encoded."""
    encoded = {}
    for name, parameter in algorithm.parameters().items():
        if isinstance(parameter, Points) and (points := getattr(algorithm, name)) is not None:
            listed = [points] if parameter.single else points
            if (named := points_named(data, listed)) is not None:
                encoded[name] = named
                continue
            given, needed = np.shape(points)[-1], len(data.features)
            if given != needed:
                raise UserError(
                    tr(
                        "Each point of “{setting}” needs {needed} {needed:coordinate|coordinates}, one for "
                        "each feature, but has {given}.",
                        setting=parameter.label,
                        needed=needed,
                        given=given,
                    )
                )
            encoded[name] = data.encoding.encode_cells(listed)
    return algorithm.with_values(**encoded) if encoded else algorithm
