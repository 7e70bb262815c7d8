"""What was found: the clusters, how good they are, and the merges that made them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.analysis.comparison import confusion
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import Profiles, profile
from cluster_gui.analysis.schedule import schedule
from cluster_gui.analysis.scores import score_result, silhouettes_of
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Field, Sheet, decimals, number_field, text_field
from cluster_gui.core.text import Text, format_number, show, tr
from cluster_gui.files.writing.report import Block, Paragraph, Picture
from cluster_gui.methods.result import Result
from cluster_gui.summary import sheets
from cluster_gui.summary.procedure import MOST_FEATURES, cut_short

_MOST_CLUSTERS = 40
_MOST_MEMBERS = 1500  # In all lists together.
_MOST_STAGES = 200


def describe_clusters(named: NamedResult, pictures: Sequence[Picture]) -> Iterator[Block]:
    result = named.result
    sentences = [Text("The result has {count} {count:cluster|clusters}.", count=result.cluster_count)]
    if result.noise_count:
        sentences.append(Text("{count} {count:point is|points are} noise.", count=result.noise_count))
    if result.cluster_count > _MOST_CLUSTERS:
        sentences.append(Text("The tables list the {count} largest clusters.", count=_MOST_CLUSTERS))
    yield Paragraph(show(tuple(sentences)))
    clusters = sorted(np.argsort(-result.sizes, kind="stable")[:_MOST_CLUSTERS].tolist())
    profiles = profile(result)
    if clusters:
        yield _descriptions(named, profiles, clusters)
        yield _centers(named, profiles, clusters)
        yield from cut_short(len(profiles.features))
    yield _members(named, clusters)
    if min(profiles.degrees) > 0:
        anova = sheets.anova_sheet(profiles)
        yield replace(anova, excerpt=anova.lines[:MOST_FEATURES])
        yield Paragraph(str(sheets.DESCRIPTIVE), note=True)
        yield from cut_short(len(profiles.features))
    yield from pictures


def describe_quality(named: NamedResult) -> Iterator[Block]:
    yield sheets.score_sheet(score_result(named.result), named.result.model.figures(), explained=True)
    crossed = confusion(named.result)
    if crossed and max(crossed.counts.shape) <= _MOST_CLUSTERS:
        yield sheets.confusion_sheet(named, crossed)


def describe_schedule(result: Result) -> Iterator[Block]:
    if result.tree is None or not (count := len(result.tree)):
        return
    stages = schedule(result)
    remarks = [Text("Each cluster is named after its first row."), stages.meaning]
    if count > _MOST_STAGES:
        remarks.append(
            Text("The last {shown} of {count} stages are listed.", shown=_MOST_STAGES, count=count)
        )
    yield Paragraph(show(tuple(remarks)))
    yield replace(sheets.schedule_sheet(stages), excerpt=range(count)[-_MOST_STAGES:])


def _descriptions(named: NamedResult, profiles: Profiles, clusters: list[int]) -> Sheet:
    sheet = sheets.sentence_sheet(named, profiles)
    names, sentences = sheet.fields
    widths = sheets.mean_silhouettes(named.result, silhouettes_of(named.result))
    silhouettes = number_field(tr("Silhouette"), widths, lambda width: decimals(width, 3))
    return replace(
        sheet, fields=[names, *sheets.size_fields(profiles), silhouettes, sentences], excerpt=clusters
    )


def _centers(named: NamedResult, profiles: Profiles, clusters: list[int]) -> Sheet:
    centers = np.vstack([profiles.centers[clusters], profiles.overall])[:, :MOST_FEATURES]
    digits = [_digits_apart(values) for values in centers.T]

    def field(title: str, values: Floats) -> Field:
        return Field(title, lambda line: format_number(values[line], digits[line]), values)

    fields = map(field, [*map(named.name, clusters), tr("Overall mean")], centers)
    title = tr("Cluster means") if named.result.centers is None else tr("Cluster centers")
    return Sheet(len(digits), [text_field(tr("Feature"), profiles.features), *fields], title)


def _digits_apart(values: Floats) -> int:
    """The digits to show: more where the values differ little for their size, as nearby longitudes do."""
    spread, size = np.ptp(values), np.abs(values).max()
    return int(np.clip(np.log10(size / spread) + 3, 4, 12)) if spread > size * 1e-12 else 4


def _members(named: NamedResult, clusters: list[int]) -> Sheet:
    labels, table = named.row_labels, named.result.data.table
    groups = clusters + [label for label in (NOISE, UNREAD) if (labels == label).any()]
    most = len(table) if len(table) <= _MOST_MEMBERS else _MOST_MEMBERS // max(len(groups), 15)

    def names(members: Ints) -> str:
        checkpoint()
        shown = [table.row_name(row) for row in members[:most].tolist()]
        if len(members) > most:
            shown.append(tr("{count} more", count=len(members) - most))
        # LibreOffice cannot break a line at a Chinese comma between Latin names.
        comma = ", " if all(name.isascii() for name in shown[:most]) else tr(", ")
        return comma.join(shown)

    lists = text_field(tr("Members"), [names(np.flatnonzero(labels == group)) for group in groups])
    fields = [sheets.cluster_field(named, np.array(groups)), lists]
    return Sheet(len(groups), fields, tr("Members of each cluster"))
