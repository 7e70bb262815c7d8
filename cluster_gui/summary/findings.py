"""What was found: the clusters, how good they are, and the merges that made them."""

from collections.abc import Iterator, Sequence

import numpy as np

from cluster_gui.analysis.comparison import confusion
from cluster_gui.analysis.profiles import Profiles, profile
from cluster_gui.analysis.schedule import schedule
from cluster_gui.analysis.scores import INDICES, Score, score_result, silhouettes_of
from cluster_gui.core.arrays import NOISE, UNREAD, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Field, Sheet, decimals, percent
from cluster_gui.core.text import DASH, Text, format_number, show, tr
from cluster_gui.files.writing.report import Block, Grid, Heading, Paragraph, Picture
from cluster_gui.summary.procedure import MOST_FEATURES, cut_short
from cluster_gui.summary.sheets import (
    DESCRIPTIVE,
    anova_sheet,
    confusion_sheet,
    schedule_sheet,
    score_sheet,
)
from cluster_gui.workspace.clustering import Clustering

_MOST_CLUSTERS = 40
_MOST_MEMBERS = 1500  # In all lists together.
_MOST_STAGES = 200


def describe_clusters(clustering: Clustering, pictures: Sequence[Picture]) -> Iterator[Block]:
    result = clustering.result
    sentences = [Text("The method found {count} {count:cluster|clusters}.", count=result.cluster_count)]
    if result.noise_count:
        sentences.append(Text("{count} {count:point is|points are} noise.", count=result.noise_count))
    if result.cluster_count > _MOST_CLUSTERS:
        sentences.append(Text("The tables list the {count} largest clusters.", count=_MOST_CLUSTERS))
    yield Heading(tr("Results"))
    yield Paragraph(show((*sentences, *result.model.notes)))
    clusters = sorted(np.argsort(-result.sizes, kind="stable")[:_MOST_CLUSTERS].tolist())
    profiles = profile(result)
    if clusters:
        yield _descriptions(clustering, profiles, clusters)
        yield _centers(clustering, profiles, clusters)
        yield from cut_short(MOST_FEATURES, len(profiles.features))
    yield _members(clustering, clusters)
    if min(profiles.degrees) > 0:
        yield _grid(tr("One-way ANOVA of each feature"), anova_sheet(profiles), slice(MOST_FEATURES))
        yield Paragraph(str(DESCRIPTIVE), note=True)
        yield from cut_short(MOST_FEATURES, len(profiles.features))
    yield from pictures


def describe_quality(clustering: Clustering) -> Iterator[Block]:
    result = clustering.result
    scores = score_result(result)
    sheet, meanings = (
        score_sheet(scores, [(each.name, each.value) for each in result.model.figures()]),
        dict(enumerate(map(_meaning, scores))),
    )
    meaning = Field(tr("Meaning"), lambda line: meanings.get(line, ""))
    yield Heading(tr("Quality"))
    yield _grid(tr("Validity indices"), Sheet(sheet.count, [*sheet.fields, meaning]))
    yield Paragraph(tr("↑ means that higher is better, ↓ that lower is."), note=True)
    crossed = confusion(result)
    if crossed and max(crossed.counts.shape) <= _MOST_CLUSTERS:
        yield _grid(tr("Known classes against clusters"), confusion_sheet(clustering, crossed))


def describe_schedule(clustering: Clustering) -> Iterator[Block]:
    tree = clustering.result.tree
    if tree is None or not len(tree):
        return
    stages = schedule(clustering.result)
    remarks = [Text("Each cluster is named after its first row."), stages.meaning]
    if len(tree) > _MOST_STAGES:
        remarks.append(
            Text("The last {shown} of {count} stages are listed.", shown=_MOST_STAGES, count=len(tree))
        )
    yield Heading(tr("Agglomeration schedule"))
    yield Paragraph(show(tuple(remarks)))
    yield _grid(tr("Agglomeration schedule"), schedule_sheet(stages), slice(-_MOST_STAGES, None))


def _grid(caption: str, sheet: Sheet, lines: slice = slice(None)) -> Grid:
    """A table just as the window shows it."""
    rows = [[field.cell(line) for field in sheet.fields] for line in range(sheet.count)[lines]]
    words = [place for place, field in enumerate(sheet.fields) if not field.is_numeric]
    return Grid(caption, [str(field.title) for field in sheet.fields], rows, words)


def _descriptions(clustering: Clustering, profiles: Profiles, clusters: list[int]) -> Grid:
    silhouettes = silhouettes_of(clustering.result)
    rows = [
        [
            clustering.name(cluster),
            show(profiles.sizes[cluster]),
            percent(profiles.shares[cluster]),
            decimals(silhouettes.by_cluster[cluster], 3) if silhouettes else DASH,
            profiles.statement(cluster),
        ]
        for cluster in clusters
    ]
    header = [tr("Cluster"), tr("Size"), tr("Share"), tr("Silhouette"), tr("What sets it apart")]
    colors = dict(enumerate(map(clustering.color, clusters)))
    return Grid(tr("The clusters"), header, rows, words=(0, 4), colors=colors)


def _centers(clustering: Clustering, profiles: Profiles, clusters: list[int]) -> Grid:
    rows = [
        [name, *_apart([*profiles.centers[clusters, axis].tolist(), float(profiles.overall[axis])])]
        for axis, name in enumerate(profiles.features[:MOST_FEATURES])
    ]
    caption = tr("Cluster means") if clustering.result.centers is None else tr("Cluster centers")
    return Grid(caption, [tr("Feature"), *map(clustering.name, clusters), tr("Overall mean")], rows)


def _apart(values: list[float]) -> list[str]:
    """With more digits where the values differ little for their size, as nearby longitudes do."""
    spread, size = max(values) - min(values), max(map(abs, values))
    digits = int(np.clip(np.log10(size / spread) + 3, 4, 12)) if spread > size * 1e-12 else 4
    return [format_number(value, digits) for value in values]


def _members(clustering: Clustering, clusters: list[int]) -> Grid:
    labels, table = clustering.row_labels, clustering.document.table
    groups = clusters + [label for label in (NOISE, UNREAD) if (labels == label).any()]
    most = len(table) if len(table) <= _MOST_MEMBERS else _MOST_MEMBERS // max(len(groups), 15)

    def names(members: Ints) -> str:
        checkpoint()
        shown = [table.row_name(row) for row in members[:most].tolist()]
        # LibreOffice cannot break a line at a Chinese comma between Latin names.
        comma = ", " if all(name.isascii() for name in shown) else tr(", ")
        return comma.join(shown + [tr("{count} more", count=len(members) - most)] * (len(members) > most))

    rows = [[clustering.name(group), names(np.flatnonzero(labels == group))] for group in groups]
    colors = dict(enumerate(map(clustering.color, groups)))
    return Grid(
        tr("Members of each cluster"), [tr("Cluster"), tr("Members")], rows, words=(0, 1), colors=colors
    )


def _meaning(score: Score) -> str:
    sentences = [score.reason or INDICES[score.id].meaning]
    if score.sample_note:
        sentences.append(score.sample_note)
    return show(tuple(sentences))
