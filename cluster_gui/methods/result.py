"""A finished clustering, tied to the data and settings that made it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.steps import Outcome


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    algorithm: Algorithm  # As asked for: what was left out is None.
    data: Dataset
    outcome: Outcome
    unfinished: Outcome  # Before the late parameters were applied.
    seconds: float = 0.0

    @property
    def labels(self) -> Ints:
        """The cluster of each of `rows`, from 0; -1 is noise."""
        return self.outcome.labels

    @property
    def rows(self) -> Ints:
        """The table rows used. Labels, memberships and the tree's leaves follow them."""
        return self.data.rows

    @property
    def centers(self) -> Floats | None:
        """In the original units."""
        return None if self.outcome.centers is None else self.data.to_original(self.outcome.centers)

    @property
    def tree(self) -> Floats | None:
        """SciPy's linkage matrix, for the hierarchical methods."""
        return self.outcome.tree

    @property
    def memberships(self) -> Floats | None:
        return self.outcome.memberships

    @cached_property
    def settled(self) -> Algorithm:
        """The algorithm with its estimates filled in."""
        return self.algorithm.with_values(**self.outcome.estimates)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every value used, estimated ones included."""
        return self.settled.values()

    @property
    def notes(self) -> list[str]:
        return [str(note) for note in self.outcome.notes]

    @property
    def named_figures(self) -> list[tuple[Text | str, float]]:
        names = self.algorithm.about.figures
        return [(names.get(key, key), value) for key, value in self.outcome.figures.items()]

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

    def __repr__(self) -> str:
        return f"<Result of {self.algorithm.id()}: {len(self.labels)} rows, {self.cluster_count} clusters>"
