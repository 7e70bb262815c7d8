"""A tree as the table that SPSS prints: the agglomeration schedule."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import AnyArray, Floats, Ints, as_floats, as_ints
from cluster_gui.core.text import Text
from cluster_gui.kernels.jit import kernel
from cluster_gui.methods.result import Result


@dataclass(frozen=True, eq=False)
class Schedule:
    """A row for each stage. Stages and table rows count from 1, and stage 0 means none."""

    combined: Ints  # Two columns: the clusters joined, each named after its lowest table row, lower first.
    first_appears: Ints  # Two columns: the stage that made each of them.
    next_stage: Ints
    heights: Floats
    coefficients: Floats
    meaning: Text  # Of the coefficients.

    def columns(self) -> list[tuple[Text, AnyArray]]:
        """The headings and values, in SPSS's order."""
        stages = np.arange(1, len(self.heights) + 1)
        return [
            (Text("Stage"), stages),
            (Text("Cluster 1"), self.combined[:, 0]),
            (Text("Cluster 2"), self.combined[:, 1]),
            (Text("Coefficient"), self.coefficients),
            (Text("1 first appears"), self.first_appears[:, 0]),
            (Text("2 first appears"), self.first_appears[:, 1]),
            (Text("Next stage"), self.next_stage),
            (Text("Height"), self.heights),
            (Text("Clusters left"), stages[::-1]),
        ]


def schedule(result: Result) -> Schedule:
    """The stages of a result that has a tree."""
    assert result.tree is not None
    heights = as_floats(result.tree[:, 2])
    coefficients, meaning = result.settled.merge_coefficients(heights)
    return Schedule(
        *_stages(as_ints(result.tree[:, :2]), as_ints(result.rows + 1)), heights, coefficients, meaning
    )


@kernel
def _stages(children: Ints, rows: Ints) -> tuple[Ints, Ints, Ints]:
    combined, first_appears = np.zeros_like(children), np.zeros_like(children)
    next_stage = np.zeros(len(children), np.int64)
    for stage in range(len(children)):
        for side in range(2):
            made = children[stage, side] - len(rows)
            if made < 0:
                combined[stage, side] = rows[children[stage, side]]
            else:
                combined[stage, side], first_appears[stage, side] = combined[made, 0], made + 1
                next_stage[made] = stage + 1
        if combined[stage, 0] > combined[stage, 1]:
            for pairs in (combined, first_appears):
                pairs[stage, 0], pairs[stage, 1] = pairs[stage, 1], pairs[stage, 0]
    return combined, first_appears, next_stage
