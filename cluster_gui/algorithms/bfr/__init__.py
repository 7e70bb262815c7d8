"""BFR: k-means in one pass over the data, with one chunk of it in memory."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from cluster_gui.algorithms.bfr.kernels import Sets, Summaries
from cluster_gui.algorithms.bfr.story import (
    compress_scene,
    finish_scene,
    promote_scene,
    read_scene,
    sample_scene,
    set_marks,
)
from cluster_gui.core.arrays import UNREAD, Floats, sample_rows
from cluster_gui.core.marks import Mark
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.starts import kmeans_labels, kmeans_seconds
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import FormulaLine, join
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.common_parameters import SEED, K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.model import CenterModel, Extent, FlagPerPoint, PositionPerCluster, Positions, Size
from cluster_gui.methods.notes import shortfall_notes
from cluster_gui.methods.steps import Step, Steps

_CHUNKS = 10
_ROWS_PER_CLUSTER = 50  # That the first load should have, to learn each cluster's spread.
_FEWEST_PER_CLUSTER = 2  # One row has no spread, and so would take in no other.
_MOST_CHUNK_ROWS = 20_000
_MOST_CHUNK_VALUES = 500_000


@dataclass(frozen=True, eq=False, kw_only=True)
class BfrModel(CenterModel):
    radius: float
    variances: PositionPerCluster
    waited: FlagPerPoint  # In the retained or the compressed set.
    # Those two sets, as they were before they joined the clusters at the end.
    retained: Annotated[Floats, Extent(Size.OTHER_ITEMS, Size.FEATURES)]
    compressed: Positions
    compressed_variances: Positions


@dataclass(frozen=True, kw_only=True)
class Bfr(CenterMethod[BfrModel]):
    about = About(
        name=Text("BFR"),
        family=Family.PROTOTYPE,
        summary=Text("Reads the data once, chunk by chunk, and keeps only summaries of the clusters."),
        source="P. S. Bradley, U. Fayyad and C. Reina, Scaling clustering algorithms to large "
        "databases, KDD (1998).",
        pseudocode=(
            Text("Run k-means on a sample; its clusters begin the discard set"),
            FormulaLine(
                Text("Read a chunk; discard the points within the radius of their cluster"),
                "d^2 = Σ_i (x_i − c_i)^2 / σ_i^2",
            ),
            Text("Compress tight groups of the others; retain the rest"),
            Text("At the end, let a distant group become a cluster if that lowers the error"),
            Text("Add the compressed and retained sets to their nearest clusters"),
        ),
    )

    k: int | None = K.default(None)
    chunk_size: int | None = Integer(
        Text("Chunk size"), Text("How many rows are in memory at once.")
    ).default(None)
    radius: float | None = Number(
        Text("Radius"),
        Text("A point within this Mahalanobis distance of its nearest cluster joins it at once."),
        above_minimum=True,
    ).default(None)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps[BfrModel]:
        points, (rows, columns) = data.points, data.points.shape
        k = self.k or estimate_k(points, self.seed)
        chunk_size, radius = self._chunk_size(rows, columns, k), self.radius or 2 * math.sqrt(columns)
        capacity = _capacity(rows, k, chunk_size)
        sample = sample_rows(rows, capacity, self.seed)  # From all over the data, which may be sorted.
        sets = Sets(
            rows, Summaries.of_points(sample, points[sample]), kmeans_labels(points[sample], k, self.seed)[0]
        )
        waited = np.zeros(rows, np.bool_)
        yield Step(0.0, partial(sample_scene, data, sets, radius, sample))
        for start in range(0, rows, chunk_size):
            stop = min(start + chunk_size, rows)
            fresh = start + np.flatnonzero(sets.parents[start:stop] == UNREAD)
            if not len(fresh):
                continue
            number = start // chunk_size + 1
            nearest, distances, close = sets.read(Summaries.of_points(fresh, points[fresh]), radius)
            waited[fresh] = ~close
            yield Step(
                stop / rows,
                partial(read_scene, data, sets, radius, number, fresh, nearest, distances, close),
            )
            if not close.all():
                sets.compress(self.seed)
                if full := sets.waiting.size > capacity:
                    sets.release(keep=capacity // 2)
                yield Step(stop / rows, partial(compress_scene, data, sets, radius, number, full))
        while (cluster := sets.promote(k)) is not None:
            yield Step(1.0, partial(promote_scene, data, sets, radius, cluster))
        compressed, retained = sets.compressed, sets.retained
        sets.release(keep=0)
        yield Step(1.0, partial(finish_scene, data, sets, radius, compressed, retained))
        return BfrModel(
            labels=sets.labels(out=sets.parents),
            centers=sets.discard.means,
            radius=radius,
            variances=sets.discard.variances,
            waited=waited,
            retained=retained.means,
            compressed=compressed.means,
            compressed_variances=compressed.variances,
            estimates=self.estimated(k=k, chunk_size=chunk_size, radius=radius),
            notes=shortfall_notes(data, sets.discard.means, k),
        )

    def why_not_by_hand(self) -> Text:
        return Text("BFR starts from k-means on a random sample, so it gives no exercises to work by hand.")

    def starts_at_random(self, data: Dataset) -> bool:
        return True

    def marks(self, data: Dataset, model: BfrModel) -> Sequence[Mark]:
        compressed = model.compressed, model.compressed_variances
        return set_marks((model.centers, model.variances), compressed, model.retained, model.radius)

    def _chunk_size(self, rows: int, columns: int, k: int) -> int:
        wanted = max(-(-rows // _CHUNKS), min(_ROWS_PER_CLUSTER * k, -(-rows // 2)))
        return self.chunk_size or max(1, min(wanted, _MOST_CHUNK_ROWS, _MOST_CHUNK_VALUES // columns))

    def explain(self, data: Dataset, model: BfrModel, point: int) -> Text:
        cluster, name = int(model.labels[point]), data.name(point)
        if model.waited[point]:
            how = Text(
                "{point} was outside the radius of its nearest cluster when read, so it waited in the "
                "retained or compressed set before it joined Z{cluster}.",
                point=name,
                cluster=cluster + 1,
            )
        else:
            how = Text(
                "{point} went straight into the discard set of Z{cluster}, its nearest center when it was "
                "read.",
                point=name,
                cluster=cluster + 1,
            )
        distance = np.linalg.norm(data.points[point] - model.centers[cluster])
        return join([how, Text("It is now {distance} from that center.", distance=distance)])

    def cost(self, rows: int, columns: int) -> Cost:
        k = min(self.k or 16, rows)
        chunk_size = min(self._chunk_size(rows, columns, k), rows)
        capacity = _capacity(rows, k, chunk_size)
        chunk_seconds = 1e-3 + capacity**1.5 * (columns + 30) * 3e-10
        seconds = kmeans_seconds(capacity, columns, k) + rows / chunk_size * chunk_seconds
        return Cost(
            seconds + rows * (columns + 30) * (k + 200) * 1.5e-11,
            memory=9 * rows + 160 * capacity * (columns + 2),
        )


def _capacity(rows: int, k: int, chunk_size: int) -> int:
    """Rows in the first load, and the most groups that may wait. A tiny chunk could not hold k clusters."""
    least = max(k, min(_FEWEST_PER_CLUSTER * k, rows // 2))
    return min(rows, max(chunk_size, least, min(_ROWS_PER_CLUSTER * k, rows // _CHUNKS)))
