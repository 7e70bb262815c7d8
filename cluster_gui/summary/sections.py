"""The sections of a report: what was done, and what was found."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import starmap

import numpy as np

from cluster_gui.analysis.comparison import confusion
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import center_columns, has_transformed_centers, profile
from cluster_gui.analysis.remoteness import remoteness
from cluster_gui.analysis.schedule import schedule
from cluster_gui.analysis.scores import score_result, silhouettes_of
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, as_floats
from cluster_gui.core.parameters import Purpose
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import Field, Sheet, listing, number_field, text_field
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, format_number, show, tr
from cluster_gui.data.lexicons import NO_CLASS, encode_classes
from cluster_gui.data.sequences import is_sequence
from cluster_gui.files.writing.report import Block, Listing, Paragraph, Picture
from cluster_gui.methods.result import Result
from cluster_gui.summary import sheets
from cluster_gui.summary.portraits import (
    DESCRIPTIVE,
    LEGEND,
    MOST_CLUSTERS,
    ROUGH,
    difference_sheet,
    figure_sheet,
    largest_clusters,
    traits_in_words,
    typical_names,
)
from cluster_gui.summary.preparing import preparation_sentences
from cluster_gui.summary.settings import settings_of

Draw = Callable[[str], Iterable[Picture]]  # The chart with this id, if the result has it.

MOST_FEATURES = 60
_RESULT_CHARTS = (
    "picture",
    "class-map",
    "scatter",
    "dendrogram",
    "decision-graph",
    "reachability",
    "row-order",
    "u-matrix",
    "lines",
    "profiles",
    "categories",
    "silhouette",
)
_MOST_MEMBERS = 1500  # In all lists together.
_MOST_STAGES = 200
_COMMON_VALUES = 5


def describe_data(result: Result) -> Iterator[Block]:
    table = result.data.table
    features = table.having(Role.FEATURE)
    sentences = [
        Text(
            "The data has {rows} {rows:row|rows}, clustered on {count} {count:feature|features}.",
            rows=len(table),
            count=len(features),
        )
    ]
    sentences += preparation_sentences(result.data)
    sentences += [
        Text("The known classes are in column “{name}”.", name=column.name)
        for column in table.having(Role.CLASS)
    ]
    yield Paragraph(show(tuple(sentences)))
    figures = tr("Mean"), tr("Standard deviation"), tr("Minimum"), tr("Maximum"), tr("Missing values")
    lexicons, listed = result.data.encoding.lexicons, features[:MOST_FEATURES]
    if rows := [_statistics(column) for column in listed if column.name not in lexicons]:
        yield listing(tr("The features before preparation"), [tr("Feature"), *figures], rows)
    if rows := [_tally(column) for column in listed if column.is_categorical]:
        header = tr("Feature"), tr("Most common values"), tr("Different values"), tr("Missing values")
        yield listing(tr("The categories"), header, rows)
    yield from cut_short(len(features))


def describe_method(result: Result) -> Iterator[Block]:
    about = result.algorithm.about
    sentences = [Text("The clustering algorithm was {name} [1].", name=about.name)]
    if settings := [setting.phrase() for setting in settings_of(result)]:
        sentences.append(Text("The settings were: {settings}.", settings=settings))
    yield Paragraph(show((*sentences, Text("Its steps are as follows."))))
    yield Listing([str(line) for line in about.pseudocode])


def describe_clusters(named: NamedResult, draw: Draw) -> Iterator[Block]:
    result = named.result
    sentences = [Text("The result has {count} {count:cluster|clusters}.", count=result.cluster_count)]
    if result.noise_count:
        sentences.append(Text("{count} {count:point is|points are} noise.", count=result.noise_count))
    if result.cluster_count > MOST_CLUSTERS:
        sentences.append(Text("The tables list the {count} largest clusters.", count=MOST_CLUSTERS))
    yield Paragraph(show(tuple(sentences)))
    clusters = largest_clusters(result.sizes, MOST_CLUSTERS).tolist()
    if clusters:
        yield from _describe_profiles(named, clusters)
    yield from _members(named, clusters)
    own = ["matrix", "curves"] if is_sequence(result.data.table) else ["matrix"]
    for chart in *_RESULT_CHARTS, *own:
        yield from draw(chart)
    if not result.algorithm.name_for(
        Purpose.CLUSTER_COUNT
    ):  # The curves against k have a section of their own.
        yield from draw("curve")


def _describe_profiles(named: NamedResult, clusters: list[int]) -> Iterator[Block]:
    result, profiles = named.result, profile(named.result)
    sheet = sheets.cluster_sheet(named, silhouettes_of(result))
    statements = Field(tr("What sets it apart"), lambda cluster: show(traits_in_words(profiles, cluster)))
    yield replace(
        sheet, fields=[*sheet.fields, statements] if profiles.portraits else sheet.fields, excerpt=clusters
    )
    if profiles.features:
        yield _centers(named, clusters)
        yield from cut_short(len(profiles.features))
    if profiles.portraits:
        telling = set(profiles.ranking[:MOST_FEATURES])
        yield figure_sheet(named, [each for each in profiles.portraits if each in telling], narrow=True)
        yield difference_sheet(result, profiles.ranking[:MOST_FEATURES])
        notes = [LEGEND, DESCRIPTIVE, ROUGH]
        if len(telling) < (total := len(profiles.portraits)):
            notes.append(
                Text("The {count} most telling of {total} columns.", count=len(telling), total=total)
            )
        yield Paragraph(show(tuple(notes)), note=True)
    outliers = np.bincount(
        result.labels[remoteness(result).outliers] - NOISE, minlength=result.cluster_count + 1
    )[1:]
    fields = [
        sheet.fields[0],
        Field(tr("Typical rows"), lambda cluster: _enumerated(typical_names(result, cluster))),
        number_field(tr("Outliers"), outliers),
    ]
    yield Sheet(
        len(outliers), fields, tr("The rows nearest to each center, and the number far from it"), clusters
    )


def describe_quality(named: NamedResult) -> Iterator[Block]:
    sheet = sheets.score_sheet(score_result(named.result), named.result.model.figures())
    meaning = sheet.fields[0].line_tip
    assert meaning
    yield replace(sheet, fields=[*sheet.fields, Field(tr("Meaning"), meaning)])
    crossed = confusion(named.result)
    if crossed and max(crossed.counts.shape) <= MOST_CLUSTERS:
        yield sheets.confusion_sheet(named, crossed)


def describe_schedule(result: Result) -> Iterator[Block]:
    if result.tree is None or not (count := len(result.tree)):
        return
    stages = schedule(result)
    yield Paragraph(show((Text("Each cluster is named after its first row."), stages.meaning)))
    yield replace(sheets.schedule_sheet(stages), excerpt=range(count)[-_MOST_STAGES:])
    if count > _MOST_STAGES:
        note = tr("The last {shown} of {count} stages are listed.", shown=_MOST_STAGES, count=count)
        yield Paragraph(note, note=True)


def cut_short(count: int, shown: int = MOST_FEATURES) -> Iterator[Block]:
    if count > shown:
        yield Paragraph(tr("The first {shown} of {count} are listed.", shown=shown, count=count), note=True)


def _statistics(column: Column) -> list[object]:
    checkpoint()
    known = as_floats(column.values[~column.missing])
    deviation = known.std(ddof=1) if len(known) > 1 else np.nan
    return [column.name, known.mean(), deviation, known.min(), known.max(), len(column.values) - len(known)]


def _tally(column: Column) -> list[object]:
    codes, names = encode_classes(column)
    counts = np.bincount(codes[codes != NO_CLASS], minlength=len(names))
    common = [
        f"{names[code]} ({show(counts[code])})"
        for code in np.argsort(-counts, kind="stable")[:_COMMON_VALUES]
    ]
    return [column.name, common, len(names), len(codes) - counts.sum()]


def _centers(named: NamedResult, clusters: list[int]) -> Sheet:
    columns = [
        column.take(np.array([*clusters, -1])) for column in center_columns(named.result)[:MOST_FEATURES]
    ]
    digits = [0 if column.numbers is None else _digits_apart(column.numbers) for column in columns]

    def field(place: int, title: str) -> Field:
        numbers = as_floats([np.nan if each.numbers is None else each.numbers[place] for each in columns])

        def cell(line: int) -> str:
            return format_number(numbers[line], digits[line]) if digits[line] else columns[line].cell(place)

        return Field(title, cell, numbers)

    is_mean = all(digits) and not has_transformed_centers(named.result)
    overall = tr("Overall mean") if is_mean else tr("All rows")
    fields = starmap(field, enumerate([*map(named.name, clusters), overall]))
    title = tr("Cluster means") if named.result.center_values is None else tr("Cluster centers")
    return Sheet(len(digits), [text_field(tr("Feature"), [each.name for each in columns]), *fields], title)


def _digits_apart(values: Floats) -> int:
    """The digits to show: more where the values differ little for their size, as nearby longitudes do."""
    spread, size = np.ptp(values), np.abs(values).max()
    return int(np.clip(np.log10(size / spread) + 3, 4, 12)) if spread > size * 1e-12 else 4


def _members(named: NamedResult, clusters: list[int]) -> Iterator[Block]:
    """Whole groups only: the first hundred rows of thousands would tell nothing."""
    labels, table = named.row_labels, named.result.data.table
    sizes = np.bincount(labels - UNREAD)
    groups = clusters + [label for label in (NOISE, UNREAD) if (labels == label).any()]
    most = len(table) if len(table) <= _MOST_MEMBERS else _MOST_MEMBERS // max(len(groups), 15)

    def names(group: int) -> str:
        checkpoint()
        return _enumerated([table.row_name(row) for row in np.flatnonzero(labels == group).tolist()])

    if listed := [group for group in groups if sizes[group - UNREAD] <= most]:
        lists = text_field(tr("Members"), list(map(names, listed)))
        fields = [sheets.cluster_field(named, np.array(listed)), lists]
        yield Sheet(len(listed), fields, tr("Members of each cluster"))
        if len(listed) < len(groups):
            yield Paragraph(tr("Only groups of up to {count} rows are listed.", count=most), note=True)


def _enumerated(names: list[str]) -> str:
    """LibreOffice breaks no line at a Chinese comma between Latin names."""
    return (", " if any(map(str.isascii, names)) else tr(", ")).join(names)
