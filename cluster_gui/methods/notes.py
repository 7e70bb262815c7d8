"""Notes that several algorithms attach to their outcomes."""

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.methods.common_parameters import MAX_ITER


def too_few_distinct(count: int, k: int) -> Text:
    return Text(
        "There {count:is|are} only {count} distinct {count:point|points}, fewer than k = {k}.",
        count=count,
        k=k,
    )


def closing_notes(converged: bool, max_iter: int, data: Dataset, centers: Floats, k: int) -> list[Text]:
    """What to tell the user of a run that `MAX_ITER` cut short, or that ended with under `k` clusters."""
    stopped = Text(
        "Stopped before converging, as “{setting}” is {rounds}.", setting=MAX_ITER.label, rounds=max_iter
    )
    return ([] if converged else [stopped]) + shortfall_notes(data, centers, k)


def shortfall_notes(data: Dataset, centers: Floats, k: int) -> list[Text]:
    count = len(centers)
    if count >= k:
        return []
    seen: set[bytes] = set()
    for start in range(0, len(data), 1000):
        checkpoint()
        seen.update(row.tobytes() for row in np.unique(data.points[start : start + 1000] + 0.0, axis=0))
        if len(seen) > count:
            return [
                Text(
                    "The run ended with {count} {count:cluster|clusters}, fewer than k = {k}.",
                    count=count,
                    k=k,
                )
            ]
    return [too_few_distinct(count, k)]
