"""The tables that the window shows about a clustering."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.analysis.comparison import Confusion
from cluster_gui.analysis.profiles import Profiles
from cluster_gui.analysis.schedule import Schedule
from cluster_gui.analysis.scores import INDICES, Score, Silhouettes
from cluster_gui.analysis.stability import Stability
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints
from cluster_gui.core.sheet import (
    Field,
    Sheet,
    decimals,
    index_value,
    number_field,
    percent,
    spread_over,
    text_field,
)
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import DASH, Text, format_number, show
from cluster_gui.workspace.clustering import Clustering

_MOST_MEMBERSHIP_COLUMNS = 12
DESCRIPTIVE = Text("F and p are descriptive only: the clusters were fitted to these features.")


def cluster_field(clustering: Clustering, labels: Ints, title: object = None) -> Field:
    return Field(
        title or Text("Cluster"),
        lambda line: clustering.name(int(labels[line])),
        labels,
        names=clustering.name,
        color=lambda line: None if labels[line] == UNREAD else clustering.color(int(labels[line])),
    )


def listed_clusters(clustering: Clustering) -> Ints:
    """Every cluster, and then the noise if there is any."""
    result = clustering.result
    return np.append(np.arange(result.cluster_count), np.full(min(1, result.noise_count), NOISE))


def cluster_sheet(clustering: Clustering, silhouettes: Silhouettes | None) -> Sheet:
    result, clusters = clustering.result, listed_clusters(clustering)
    sizes = np.append(result.sizes, result.noise_count)[clusters]
    widths = (
        np.append(silhouettes.by_cluster, np.nan)[clusters] if silhouettes else np.full(len(clusters), np.nan)
    )
    fields = [
        cluster_field(clustering, clusters, Text("Name")),
        number_field(Text("Size"), sizes),
        number_field("%", sizes / len(result.labels), percent, Text("Share of the rows")),
        number_field(
            Text("Silh."), widths, decimals, Text("Mean silhouette: near 1 is distinct, near 0 is vague")
        ),
    ]
    return Sheet(len(clusters), fields)


def score_sheet(scores: Sequence[Score], figures: Sequence[tuple[Text | str, float]] = ()) -> Sheet:
    """`figures` are the method's own. An arrow shows which way is better."""
    lines: list[tuple[str, str, object]] = []
    for score in scores:
        way = Text("Higher is better.") if score.higher_is_better else Text("Lower is better.")
        tip = show((INDICES[score.id].meaning, way, score.reason or ""))
        value = "≈ " * bool(score.sampled_rows) + index_value(score.value)
        lines.append((f"{score.name} {'↑' if score.higher_is_better else '↓'}", value, tip))
    lines += [(str(name), show(figure), "") for name, figure in figures]
    values = np.array([*(score.value for score in scores), *(figure for _, figure in figures)])
    fields = [
        Field(Text("Index"), lambda line: lines[line][0], line_tip=lambda line: lines[line][2]),
        Field(Text("Value"), lambda line: lines[line][1], values, line_tip=lambda line: lines[line][2]),
    ]
    return Sheet(len(lines), fields)


def sentence_sheet(clustering: Clustering, profiles: Profiles) -> Sheet:
    clusters = np.arange(len(profiles.sizes))
    sentences = Field(Text("What sets it apart"), profiles.statement)
    return Sheet(len(clusters), [cluster_field(clustering, clusters), sentences])


def center_sheet(clustering: Clustering, profiles: Profiles) -> Sheet:
    clusters = np.arange(len(profiles.sizes))
    fields = [
        cluster_field(clustering, clusters),
        number_field(Text("Size"), profiles.sizes),
        number_field(Text("Share"), profiles.shares, percent),
        *map(number_field, profiles.features, profiles.centers.T),
    ]
    return Sheet(len(clusters), fields)


def anova_sheet(profiles: Profiles) -> Sheet:
    order, (between, within) = profiles.ranking, profiles.degrees
    fields = [
        text_field(Text("Feature"), [profiles.features[axis] for axis in order]),
        number_field(f"F({between}, {within})", profiles.f[order]),
        number_field("p", profiles.p[order], p_value),
        number_field(
            Text("Variance explained"),
            profiles.explained[order],
            lambda share: DASH if np.isnan(share) else percent(share),
        ),
        number_field(Text("Overall mean"), profiles.overall[order]),
    ]
    return Sheet(len(order), fields)


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else decimals(p, 3)


def row_sheet(clustering: Clustering, silhouettes: Floats | None) -> Sheet:
    """A line for each table row. `silhouettes` has one for each of the result's points."""
    table, result = clustering.document.table, clustering.result
    added = [cluster_field(clustering, clustering.row_labels)]
    widths = (
        np.full(len(table), np.nan)
        if silhouettes is None
        else spread_over(len(table), result.rows, silhouettes)
    )
    added.append(number_field(Text("Silhouette"), widths, decimals))
    if result.memberships is not None:
        tip = Text("How strongly the row belongs to its own cluster")
        own = result.memberships[np.arange(len(result.labels)), result.labels]
        added.append(
            number_field(Text("Membership"), spread_over(len(table), result.rows, own), decimals, tip)
        )
    sheet = table_sheet(table, added)
    if result.memberships is None or result.cluster_count > _MOST_MEMBERSHIP_COLUMNS:
        return sheet
    each = [
        number_field(
            Text("In {name}", name=clustering.name(cluster)),
            spread_over(len(table), result.rows, shares),
            decimals,
        )
        for cluster, shares in enumerate(result.memberships.T)
    ]
    return replace(sheet, fields=[*sheet.fields, *each])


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

    return Field(column.name, cell, column.numbers, column.texts, line_tip=column.cell)


def schedule_sheet(schedule: Schedule) -> Sheet:
    def write(value: float) -> str:
        return format_number(value, 6) if isinstance(value, float) else str(value)

    return Sheet(
        len(schedule.heights), [number_field(title, values, write) for title, values in schedule.columns()]
    )


def confusion_sheet(clustering: Clustering, confusion: Confusion) -> Sheet:
    totals = confusion.counts.sum(axis=1)

    def counts(cluster: int, values: Ints) -> Field:
        return replace(
            number_field(clustering.name(cluster), values),
            shade=lambda line: values[line] / max(1, totals[line]),
        )

    fields = [
        text_field(Text("Known class"), confusion.class_names),
        *map(counts, confusion.clusters.tolist(), confusion.counts.T),
        number_field(Text("Total"), totals),
    ]
    return Sheet(len(totals), fields)


def stability_sheet(clustering: Clustering, stability: Stability) -> Sheet:
    result = clustering.result
    clusters = np.arange(result.cluster_count)
    movers = np.bincount(result.labels[stability.restless] - NOISE, minlength=len(clusters) + 1)[1:]
    fields = [
        cluster_field(clustering, clusters),
        Field(Text("Verdict"), lambda line: str(stability.verdict(line))),
        *(
            number_field(
                change.value,
                values,
                decimals,
                Text("Mean Jaccard similarity over {count} reruns", count=stability.reruns[change]),
            )
            for change, values in stability.similarity.items()
        ),
        Field(
            Text("Points that move"),
            lambda line: f"{show(movers[line])} / {show(result.sizes[line])}",
            movers,
        ),
    ]
    return Sheet(len(clusters), fields)
