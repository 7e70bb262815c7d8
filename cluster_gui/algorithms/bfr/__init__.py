"""BFR: k-means in one pass over the data, with one chunk of it in memory."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.bfr.kernels import Sets, Summaries
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints, as_floats, sample_rows
from cluster_gui.core.marks import MOST_MARKS, MOST_SYMBOLS, Ellipses, Highlight, Links, Mark, Symbols
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.lloyd import kmeans_labels, kmeans_seconds
from cluster_gui.methods.algorithm import About, Cost, Family
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.center_method import CenterMethod
from cluster_gui.methods.center_scenes import center_marks, center_names, list_centers, list_members
from cluster_gui.methods.common_parameters import SEED, K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.notes import shortfall_notes
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable
from cluster_gui.methods.stored import FLAG_PER_POINT, Shape, Stored

SAMPLE, DISCARD, COMPRESS, PROMOTE, FINISH = range(5)
_CHUNKS = 10
_ROWS_PER_CLUSTER = 50  # That the first load should have, to learn each cluster's spread.
_MOST_CHUNK_ROWS = 20_000
_MOST_CHUNK_VALUES = 500_000


@dataclass(frozen=True, kw_only=True)
class Bfr(CenterMethod):
    about = About(
        name=Text("BFR"),
        family=Family.PROTOTYPE,
        summary=Text(
            "Reads the data once, chunk by chunk, and keeps only summaries of the clusters. "
            "For data too large for memory."
        ),
        source="P. S. Bradley, U. Fayyad and C. Reina, Scaling clustering algorithms to large "
        "databases, KDD (1998).",
        pseudocode=(
            Text("Run k-means on a sample; its clusters begin the discard set"),
            Text("Read a chunk; discard the points within the radius of their cluster"),
            Text("Compress tight groups of the others; retain the rest"),
            Text("At the end, let a distant group become a cluster if that lowers the error"),
            Text("Add the compressed and retained sets to their nearest clusters"),
        ),
    )
    stored = Stored(parts=("centers",), details={"variances": Shape("f", "kd"), "waited": FLAG_PER_POINT})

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

    def steps(self, data: Dataset) -> Steps:
        points, (rows, columns) = data.points, data.points.shape
        k = self.k or estimate_k(points, self.seed)
        chunk_size, radius = self._chunk_size(rows, columns, k), self.radius or 2 * math.sqrt(columns)
        capacity = _capacity(rows, k, chunk_size)
        sample = sample_rows(rows, capacity, self.seed)  # From all over the data, which may be sorted.
        sets = Sets(
            rows, Summaries.of_points(sample, points[sample]), kmeans_labels(points[sample], k, self.seed)[0]
        )
        waited = np.zeros(rows, np.bool_)
        yield Step(0.0, partial(_sample_scene, data, sets, radius, sample))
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
                partial(_read_scene, data, sets, radius, number, fresh, nearest, distances, close),
            )
            if not close.all():
                sets.compress(self.seed)
                if full := sets.waiting.size > capacity:
                    sets.release(keep=capacity // 2)
                yield Step(stop / rows, partial(_compress_scene, data, sets, radius, number, full))
        while (cluster := sets.promote(k)) is not None:
            yield Step(1.0, partial(_promote_scene, data, sets, radius, cluster))
        compressed, retained = sets.compressed, sets.retained
        sets.release(keep=0)
        yield Step(1.0, partial(_finish_scene, data, sets, radius, compressed, retained))
        return Outcome(
            sets.labels(out=sets.parents),
            sets.discard.means,
            estimates=self.estimated(k=k, chunk_size=chunk_size, radius=radius),
            details={"variances": sets.discard.variances, "waited": waited},
            notes=shortfall_notes(data, sets.discard.means, k),
            marks=_marks(sets.discard, compressed, retained, radius),
        )

    def _chunk_size(self, rows: int, columns: int, k: int) -> int:
        wanted = max(-(-rows // _CHUNKS), min(_ROWS_PER_CLUSTER * k, -(-rows // 2)))
        return self.chunk_size or max(1, min(wanted, _MOST_CHUNK_ROWS, _MOST_CHUNK_VALUES // columns))

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.centers is not None
        cluster, name = int(outcome.labels[point]), data.name(point)
        if outcome.details["waited"][point]:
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
        distance = np.linalg.norm(data.points[point] - outcome.centers[cluster])
        return join([how, Text("It is now {distance} from that center.", distance=distance)])

    def cost(self, rows: int, columns: int) -> Cost:
        k = min(self.k or 16, rows)
        chunk_size = min(self._chunk_size(rows, columns, k), rows)
        capacity = _capacity(rows, k, chunk_size)
        chunk_seconds = 1e-3 + capacity**1.5 * columns * 1e-9
        seconds = kmeans_seconds(capacity, columns, k) + rows / chunk_size * chunk_seconds
        return Cost(
            seconds + rows * columns * (k + 200) * 1e-10, memory=9 * rows + 160 * capacity * (columns + 2)
        )


def _capacity(rows: int, k: int, chunk_size: int) -> int:
    """Rows in the first load, and the most groups that may wait. A tiny chunk could not hold k clusters."""
    return min(rows, max(chunk_size, k, min(_ROWS_PER_CLUSTER * k, rows // _CHUNKS)))


def _marks(discard: Summaries, compressed: Summaries, retained: Summaries, radius: float) -> list[Mark]:
    marks = center_marks(discard.means)
    if marks:
        marks.insert(0, Ellipses(discard.means, np.arange(discard.size), discard.variances, radius))
    if 0 < compressed.size <= MOST_MARKS:
        neutral = np.full(compressed.size, NOISE)
        marks.insert(0, Ellipses(compressed.means, neutral, compressed.variances))
        marks.append(Symbols(compressed.means, neutral, "square", Text("Compressed set")))
    if 0 < retained.size <= MOST_SYMBOLS:
        marks.append(Symbols(retained.means, np.full(retained.size, NOISE), "cross", Text("Retained set")))
    return marks


def _summary_table(data: Dataset, sets: Sets) -> StepTable | None:
    discard, compressed, retained = sets.discard, sets.compressed, sets.retained
    if max(discard.size + sets.waiting.size, len(data.features)) > TABLE_ROWS:
        return None
    groups = discard.joined(compressed).joined(retained)
    names = [*center_names(discard.size, "DS"), *center_names(compressed.size, "CS")]
    names += [f"RS {data.name(int(row))}" for row in retained.roots]
    sums = groups.counts[:, None] * groups.means
    values = np.column_stack([groups.counts, sums, groups.squares + sums * groups.means])
    headers = ["N", *(f"{total}({name})" for total in ("SUM", "SUMSQ") for name in data.features)]
    return StepTable(Text("Summaries"), names, headers, as_floats(values))


def _scene(
    data: Dataset,
    sets: Sets,
    radius: float,
    line: int,
    title: Text,
    sentences: list[Text],
    *extra: Mark,
    table: StepTable | None = None,
) -> Scene:
    """Every scene ends by taking stock of the three sets."""
    compressed, retained = sets.compressed, sets.retained
    stock = Text(
        "Points discarded: {discarded}; compressed: {compressed}, in {groups} {groups:group|groups}; "
        "retained: {retained}.",
        discarded=sets.discard.counts.sum(),
        compressed=compressed.counts.sum(),
        groups=compressed.size,
        retained=retained.size,
    )
    marks = [*extra, *_marks(sets.discard, compressed, retained, radius)]
    return Scene(
        title, join([*sentences, stock]), sets.labels(), line, marks, table or _summary_table(data, sets)
    )


def _sample_scene(data: Dataset, sets: Sets, radius: float, sample: Ints) -> Scene:
    caption = Text(
        "k-means on {count} random {count:row|rows} gives {members}, with the centers {centers}. "
        "Only each cluster's N, SUM and SUMSQ are kept.",
        count=len(sample),
        members=list_members(data, sets.labels(), sets.discard.size),
        centers=list_centers(sets.discard.means),
    )
    return _scene(data, sets, radius, SAMPLE, Text("Cluster a sample"), [caption])


def _read_scene(
    data: Dataset,
    sets: Sets,
    radius: float,
    number: int,
    rows: Ints,
    nearest: Ints,
    distances: Floats,
    close: Flags,
) -> Scene:
    title = Text("Read chunk {number}", number=number)
    if len(data) > TABLE_ROWS:
        caption = Text(
            "Of {count} new {count:point|points}, those within a Mahalanobis distance of {radius} from "
            "their nearest cluster join it: {close}.",
            count=len(rows),
            radius=radius,
            close=close.sum(),
        )
        return _scene(data, sets, radius, DISCARD, title, [caption])
    sentences = [
        Text(
            "Within a Mahalanobis distance of {radius} from their nearest cluster, and so discarded into "
            "it: {points}.",
            radius=radius,
            points=listing(rows[close], data.name),
        ),
        Text("Farther, and so retained: {points}.", points=listing(rows[~close], data.name)),
    ]
    values = np.full((len(rows), sets.discard.size), np.nan)
    values[np.arange(len(rows)), nearest] = distances
    lit = [(int(row), int(nearest[row])) for row in np.flatnonzero(close)]
    names = [data.name(int(row)) for row in rows]
    table = StepTable(
        Text("Mahalanobis distance to the nearest cluster"),
        names,
        center_names(sets.discard.size),
        values,
        lit,
    )
    links = Links(data.points[rows], sets.discard.means[nearest], nearest, distances)
    return _scene(
        data, sets, radius, DISCARD, title, sentences, Highlight(data.points[rows]), links, table=table
    )


def _compress_scene(data: Dataset, sets: Sets, radius: float, number: int, full: bool) -> Scene:
    sentences = [
        Text(
            "Retained points, and then neighboring groups, are joined where their total variance stays "
            "within {limit}, the mean of the clusters'.",
            limit=sets.tightness(),
        )
    ]
    if full:
        sentences.append(Text("Memory is full, so the groups that fit best join their nearest clusters now."))
    return _scene(
        data, sets, radius, COMPRESS, Text("Compress after chunk {number}", number=number), sentences
    )


def _promote_scene(data: Dataset, sets: Sets, radius: float, cluster: int) -> Scene:
    center = sets.discard.means[cluster : cluster + 1]
    caption = Text(
        "The group at {center} is far from every cluster, so it becomes Z{cluster}. "
        "If there were k already, the two that cost least to merge have made room.",
        center=center[0],
        cluster=cluster + 1,
    )
    return _scene(data, sets, radius, PROMOTE, Text("A new cluster"), [caption], Highlight(center))


def _finish_scene(
    data: Dataset, sets: Sets, radius: float, compressed: Summaries, retained: Summaries
) -> Scene:
    caption = Text(
        "{groups} compressed {groups:group|groups} and {points} retained {points:point|points} join their "
        "nearest clusters. The centers are {centers}.",
        groups=compressed.size,
        points=retained.size,
        centers=list_centers(sets.discard.means),
    )
    marks = _marks(sets.discard, compressed, retained, radius)
    return Scene(
        Text("Place what is left"), caption, sets.labels(), FINISH, marks, _summary_table(data, sets)
    )
