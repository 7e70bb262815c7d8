"""The sheets that describe a result, wherever they are shown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cluster_gui.analysis.comparison import Confusion
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import center_columns, profile
from cluster_gui.analysis.remoteness import Remoteness
from cluster_gui.analysis.schedule import Schedule
from cluster_gui.analysis.scores import INDICES, Score, Silhouettes, score_result
from cluster_gui.analysis.stability import Stability
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints, as_floats, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.readable import brief
from cluster_gui.core.sheet import Field, Sheet, decimals, listing, number_field, percent, text_field
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text, format_number, show, tr
from cluster_gui.methods.model import Reported
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import StepTable

_MOST_MEMBERSHIP_COLUMNS = 12
_DISTANCE_STEPS = 100  # So that beside one far outlier, the others' digits still differ.
BETTER = {True: ("↑", Text("Higher is better.")), False: ("↓", Text("Lower is better."))}
_DIGITS = 4  # Significant, as in the captions.
_USUAL_DECIMALS, _MOST_DECIMALS = 3, 7  # A column that needs more has exponents.
NAME_VALUE_NOTE = Text("Name"), Text("Value"), Text("Note")


def cluster_field(named: NamedResult, labels: Ints, title: object = None) -> Field:
    return Field(
        title or Text("Cluster"),
        lambda line: named.name(int(labels[line])),
        labels,
        names=named.name,
        color=lambda line: None if labels[line] == UNREAD else named.color(int(labels[line])),
    )


def size_sheet(named: NamedResult) -> Sheet:
    """A line for every cluster, and then one for the noise if there is any."""
    result = named.result
    clusters = np.append(np.arange(result.cluster_count), np.full(min(1, result.noise_count), NOISE))
    sizes = np.append(result.sizes, result.noise_count)[clusters]
    names = cluster_field(named, clusters)
    fields = [
        replace(names, written=names.cell),
        number_field(Text("Size"), sizes),
        number_field(Text("Share"), sizes / len(result.labels), percent),
    ]
    return Sheet(len(clusters), fields, Text("The clusters"))


def cluster_sheet(named: NamedResult, silhouettes: Silhouettes | None) -> Sheet:
    sheet = size_sheet(named)
    widths = np.append(silhouettes.by_cluster, np.nan) if silhouettes else np.full(sheet.count, np.nan)
    field = number_field(Text("Silhouette"), widths[: sheet.count], partial(decimals, places=3))
    return replace(sheet, fields=[*sheet.fields, field])


def score_sheet(scores: Sequence[Score], figures: Sequence[Reported] = ()) -> Sheet:
    """The indices, then the method's own `figures`. Each line's tip says what it means."""
    lines = [*map(_worded, scores), *((str(figure.name), show(figure.value), "") for figure in figures)]
    values = np.array([*(score.value for score in scores), *(figure.value for figure in figures)])
    fields = [
        Field(Text("Index"), lambda line: lines[line][0], line_tip=lambda line: lines[line][2]),
        Field(Text("Value"), lambda line: lines[line][1], values, line_tip=lambda line: lines[line][2]),
    ]
    return Sheet(len(lines), fields, Text("Validity indices"))


def index_sheet(result: Result) -> Sheet:
    """Every index and figure under its bare name, for those who copy them."""
    scores = [(score.name, score.value, score.reason or score.sample_note) for score in score_result(result)]
    figures = [(figure.name, figure.value, None) for figure in result.model.figures()]
    return listing(Text("Indices"), NAME_VALUE_NOTE, [*scores, *figures])


def _worded(score: Score) -> tuple[str, str, str]:
    """An index's name with an arrow for which way is better, its value and its meaning."""
    arrow, way = BETTER[score.higher_is_better]
    size = abs(score.value)
    value = format_number(score.value, 3 if size < 1 else 4)
    if 0.01 <= size < 10 or (size < 10 and INDICES[score.id].against_classes):
        value = decimals(score.value, 3)
    meaning = show((INDICES[score.id].meaning, way, score.reason or score.sample_note or ""))
    return f"{score.name} {arrow}", f"≈ {value}" if score.sampled_rows else value, meaning.strip()


def center_sheet(named: NamedResult) -> Sheet:
    profiles = profile(named.result)
    fields = [
        cluster_field(named, np.arange(len(profiles.sizes))),
        number_field(Text("Size"), profiles.sizes),
        number_field(Text("Share"), profiles.shares, percent),
    ]
    for column in center_columns(named.result):
        values = column.values[:-1]
        is_text = column.numbers is None
        fields.append(
            text_field(column.name, list(values)) if is_text else number_field(column.name, as_floats(values))
        )
    return Sheet(len(profiles.sizes), fields)


def row_sheet(named: NamedResult, silhouettes: Floats | None, remote: Remoteness | None) -> Sheet:
    """A line for each table row. The figures that are still to come are None."""
    result = named.result

    def field(title: Text, values: Floats | None, tip: object = "") -> Field:
        return number_field(title, by_row(result, values), decimals, tip)

    added = [cluster_field(named, named.row_labels), field(Text("Silhouette"), silhouettes)]
    added += _remoteness_fields(result, remote)
    shares = []
    if result.memberships is not None:
        own = result.memberships[np.arange(len(result.labels)), result.labels]
        added.append(field(Text("Membership"), own, Text("How strongly the row belongs to its own cluster")))
        if result.cluster_count <= _MOST_MEMBERSHIP_COLUMNS:
            for cluster, values in enumerate(result.memberships.T):
                shares.append(field(Text("In {name}", name=named.name(cluster)), values))
    sheet = table_sheet(result.data.table, added)
    return replace(sheet, fields=[*sheet.fields, *shares])


def distance_field(distances: Floats) -> Field:
    tip = Text("The distance to the cluster's center, in the prepared units")
    write = partial(brief, spread=float(np.fmax.reduce(distances, initial=0)) / _DISTANCE_STEPS)
    return number_field(Text("To center"), distances, write, tip)


def _remoteness_fields(result: Result, remote: Remoteness | None) -> list[Field]:
    flags = by_row(result, as_floats(remote.outliers) if remote else None) == 1

    def word(flag: int) -> str:
        return tr("outlier") if flag else ""

    tip = Text("Noise, or much farther from the center than the rest of its cluster")
    outliers = Field(Text("Outlier"), lambda line: word(flags[line]), -as_ints(flags), names=word, tip=tip)
    return [distance_field(by_row(result, remote.distances if remote else None)), outliers]


def by_row(result: Result, values: Floats | None) -> Floats:
    """A value for each table row, from those of the result's points. It is NaN where there is none."""
    checkpoint()
    spread = np.full(len(result.data.table), np.nan)
    spread[result.rows] = np.nan if values is None else values
    return spread


def table_sheet(table: Table, added: list[Field]) -> Sheet:
    """The row's number and name come first, then the `added` fields, then the other columns."""
    leading = table.having(Role.NAME)[:1]
    rest = [column for column in table.columns if column not in leading]
    numbers = number_field(Text("Row"), np.arange(1, len(table) + 1))
    return Sheet(len(table), [numbers, *map(_column_field, leading), *added, *map(_column_field, rest)])


def _column_field(column: Column) -> Field:
    def cell(row: int) -> str:
        text = column.cell(row)
        is_long_number = len(text) > 12 and (column.texts is None or column.texts[row] is None)
        return format_number(float(text), 7) if is_long_number else text

    return Field(column.name, cell, column.numbers, column.texts, line_tip=column.cell, written=column.cell)


def schedule_sheet(schedule: Schedule) -> Sheet:
    def write(value: float) -> str:
        return format_number(value, 6) if isinstance(value, float) else str(value)

    fields = [number_field(title, values, write) for title, values in schedule.columns()]
    return Sheet(len(schedule.heights), fields, Text("Agglomeration schedule"))


def _step_figures(column: Floats) -> Callable[[float], str]:
    """A column's rounded figures have equally many decimals. An exact one ends in no zero, as by hand."""
    sizes = np.abs(column[np.isfinite(column) & (column != column.round())])
    decimals = 0
    if len(sizes):
        for_greatest, for_least = (
            _DIGITS - 1 - math.floor(round(math.log10(size), 9)) for size in (sizes.max(), sizes.min())
        )
        decimals = max(0, min(for_least, max(for_greatest, _USUAL_DECIMALS)))

    def figure(value: float) -> str:
        if np.isnan(value):
            return ""
        if decimals > _MOST_DECIMALS or np.isinf(value) or math.isclose(value, round(value), rel_tol=1e-12):
            return format_number(value).replace("inf", "∞")
        rounded = f"{value:z.{decimals}f}"
        return rounded.rstrip("0") if math.isclose(value, float(rounded), rel_tol=1e-12) else rounded

    return figure


def step_sheet(table: StepTable) -> Sheet:
    fields = [text_field("", table.row_names)]
    for place, (name, values) in enumerate(zip(table.column_names, table.values.T, strict=True)):
        field = number_field(name, values, _step_figures(values))
        if place in table.words:
            field = text_field(name, table.words[place])
        fields.append(replace(field, lit={row for row, column in table.lit if column == place}))
    return Sheet(len(table.row_names), fields, table.title)


def confusion_sheet(named: NamedResult, confusion: Confusion) -> Sheet:
    totals = confusion.counts.sum(axis=1)

    def counts(cluster: int, values: Ints) -> Field:
        field = number_field(named.name(cluster), values)
        return replace(field, shade=lambda line: values[line] / max(1, totals[line]))

    fields = [
        text_field(Text("Known class"), confusion.class_names),
        *map(counts, confusion.clusters.tolist(), confusion.counts.T),
        number_field(Text("Total"), totals),
    ]
    return Sheet(len(totals), fields, Text("Known classes against clusters"))


def stability_sheet(named: NamedResult, stability: Stability) -> Sheet:
    labels, sizes = named.result.labels, named.result.sizes
    moving = np.bincount(labels[stability.restless] - NOISE, minlength=len(sizes) + 1)[1:]
    verdicts = Field(Text("Verdict"), lambda line: str(stability.verdict(line)))
    fields = [cluster_field(named, np.arange(len(sizes))), verdicts]
    for change, values in stability.similarity.items():
        tip = Text("Mean Jaccard similarity over {count} reruns", count=stability.reruns[change])
        fields.append(number_field(change.value, values, decimals, tip))
    shares = [f"{show(count)} / {show(size)}" for count, size in zip(moving, sizes, strict=True)]
    return Sheet(
        len(sizes),
        [*fields, Field(Text("Points that move"), shares.__getitem__, moving)],
        Text("Stability of each cluster"),
    )
