"""How the replay shows BFR."""

from dataclasses import replace

import numpy as np

from cluster_gui.algorithms.bfr.kernels import Sets, Summaries
from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints, as_floats
from cluster_gui.core.marks import MOST_MARKS, MOST_SYMBOLS, Ellipses, Highlight, Links, Mark, Symbols
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import join, listing
from cluster_gui.methods.center_scenes import center_marks, center_names, list_centers, list_members
from cluster_gui.methods.steps import Scene, StepTable

SAMPLE, DISCARD, COMPRESS, PROMOTE, FINISH = range(5)


def set_marks(
    discard: tuple[Floats, Floats], compressed: tuple[Floats, Floats], retained: Floats, radius: float
) -> list[Mark]:
    """The three sets. The first two are means and variances."""
    means, variances = discard
    if marks := center_marks(means):
        marks.insert(0, Ellipses(means, np.arange(len(means)), variances, radius))
    means, variances = compressed
    if 0 < len(means) <= MOST_MARKS:
        neutral = np.full(len(means), NOISE)
        marks.insert(0, Ellipses(means, neutral, variances))
        marks.append(Symbols(means, neutral, "square", Text("Compressed set")))
    if 0 < len(retained) <= MOST_SYMBOLS:
        marks.append(Symbols(retained, np.full(len(retained), NOISE), "cross", Text("Retained set")))
    return marks


def _marks(discard: Summaries, compressed: Summaries, retained: Summaries, radius: float) -> list[Mark]:
    return set_marks(
        (discard.means, discard.reaches), (compressed.means, compressed.variances), retained.means, radius
    )


def _summary_table(data: Dataset, sets: Sets) -> StepTable | None:
    discard, compressed, retained = sets.discard, sets.compressed, sets.retained
    if max(discard.size + sets.waiting.size, len(data.axes)) > TABLE_ROWS:
        return None
    groups = discard.joined(compressed).joined(retained)
    names = [*center_names(discard.size, "DS"), *center_names(compressed.size, "CS")]
    names += [f"RS {data.name(int(row))}" for row in retained.roots]
    sums = groups.counts[:, None] * groups.means
    values = np.column_stack([groups.counts, sums, groups.squares + sums * groups.means])
    headers = ["N", *(f"{total}({name})" for total in ("SUM", "SUMSQ") for name in data.axes)]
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


def sample_scene(data: Dataset, sets: Sets, radius: float, sample: Ints) -> Scene:
    caption = Text(
        "k-means on {count} random {count:row|rows} gives {members}, with the centers {centers}. "
        "Only each cluster's N, SUM and SUMSQ are kept.",
        count=len(sample),
        members=list_members(data, sets.labels(), sets.discard.size),
        centers=list_centers(sets.discard.means),
    )
    sentences = [caption]
    if (sets.discard.reaches != sets.discard.variances).any():
        sentences.append(Text("A cluster with no spread on an axis borrows the clusters' pooled variance."))
    return _scene(data, sets, radius, SAMPLE, Text("Cluster a sample"), sentences)


def read_scene(
    data: Dataset,
    sets: Sets,
    radius: float,
    number: int,
    rows: Ints,
    nearest: Ints,
    distances: Floats,
    close: Flags,
) -> Scene:
    title, phase = Text("Read chunk {number}", number=number), Text("Chunk {number}", number=number)
    if len(data) > TABLE_ROWS:
        caption = Text(
            "Of {count} new {count:point|points}, those within a Mahalanobis distance of {radius} from "
            "their nearest cluster join it: {close}.",
            count=len(rows),
            radius=radius,
            close=close.sum(),
        )
        return replace(_scene(data, sets, radius, DISCARD, title, [caption]), phase=phase)
    sentences = [
        Text(
            "Within a Mahalanobis distance of {radius} from their nearest cluster, and so discarded into "
            "it: {points}.",
            radius=radius,
            points=listing(rows[close], data.name),
        ),
        Text("Farther, and so retained: {points}.", points=listing(rows[~close], data.name)),
    ]
    is_finite = np.isfinite(distances).all()
    if not is_finite:
        sentences.append(Text("On an axis where no cluster has any spread yet, every gap is infinitely far."))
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
    links = Links(data.points[rows], sets.discard.means[nearest], nearest, distances if is_finite else None)
    scene = _scene(
        data, sets, radius, DISCARD, title, sentences, Highlight(data.points[rows]), links, table=table
    )
    return replace(scene, phase=phase)


def compress_scene(data: Dataset, sets: Sets, radius: float, number: int, full: bool) -> Scene:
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


def promote_scene(data: Dataset, sets: Sets, radius: float, cluster: int) -> Scene:
    center = sets.discard.means[cluster : cluster + 1]
    caption = Text(
        "The group at {center} is far from every cluster, so it becomes Z{cluster}. "
        "If there were k already, the two that cost least to merge have made room.",
        center=center[0],
        cluster=cluster + 1,
    )
    return _scene(data, sets, radius, PROMOTE, Text("A new cluster"), [caption], Highlight(center))


def finish_scene(
    data: Dataset, sets: Sets, radius: float, compressed: Summaries, retained: Summaries
) -> Scene:
    left = []
    if compressed.size:
        left.append(Text("{count} compressed {count:group|groups}", count=compressed.size))
    if retained.size:
        left.append(Text("{count} retained {count:point|points}", count=retained.size))
    placing = (
        Text("What is left joins its nearest cluster: {left}.", left=left)
        if left
        else Text("No point is left over.")
    )
    caption = join([placing, Text("Centers: {centers}.", centers=list_centers(sets.discard.means))])
    marks = _marks(sets.discard, compressed, retained, radius)
    return Scene(
        Text("Place what is left"), caption, sets.labels(), FINISH, marks, _summary_table(data, sets)
    )
