"""What is said of each cluster's profile: sentences, the table of every column, and the typical rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_gui.analysis.attributes import Form
from cluster_gui.analysis.differences import Difference, difference
from cluster_gui.analysis.naming import NamedResult
from cluster_gui.analysis.profiles import ALL_ROWS, Averages, Portrait, Profiles, Quantity, Tallies
from cluster_gui.analysis.remoteness import remoteness
from cluster_gui.core.arrays import Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.readable import brief
from cluster_gui.core.sheet import Field, Sheet, decimals, number_field, percent
from cluster_gui.core.table import Table
from cluster_gui.core.text import DASH, Text, show, tr
from cluster_gui.methods.result import Result
from cluster_gui.summary.sheets import cluster_field, distance_field, table_sheet

Line = tuple[Portrait, int | None]  # A column, or one of its values.

MOST_CLUSTERS = 40
_MOST_TRAITS = 3
_FINER = 10  # A table gives one more digit than a sentence.
_INDENT = "\u2003"
_LEAST_P = 0.001
LEGEND = Text(
    "Mean ± standard deviation, or share (rows). F: one-way ANOVA. H: Kruskal-Wallis test, for ordinal or "
    "heavily skewed columns. χ²: chi-square test."
)
ROUGH = Text("† Some counts are too small for this p to be exact.")
DESCRIPTIVE = Text("* The clusters were fitted to this column, so its p only describes and proves nothing.")


def largest_clusters(sizes: Ints, most: int) -> Ints:
    return np.sort(np.argsort(-sizes, kind="stable")[:most])


def size_phrase(profiles: Profiles, cluster: int) -> Text:
    size, share = profiles.sizes[cluster], percent(profiles.shares[cluster])
    return Text("{count} {count:row|rows}, {share}", count=size, share=share)


def traits_in_words(profiles: Profiles, cluster: int) -> tuple[Text, ...]:
    """What sets the cluster apart, in real units."""
    if profiles.shares[cluster] == 1:
        return (Text("Holds every row."),)
    traits = profiles.traits(cluster, _MOST_TRAITS)
    if not traits and profiles.portraits:
        return (Text("Close to the average on every column."),)
    return tuple(_sentence(trait, cluster, first=trait is traits[0]) for trait in traits)


def _sentence(trait: Quantity, cluster: int, *, first: bool) -> Text:
    name, own, overall = trait.portrait.name, trait.cell(cluster), trait.cell(ALL_ROWS)
    if trait.level is not None:
        fact = Text("{column}: {share} are {value}", column=name, share=own, value=trait.level)
    elif trait.is_share or not name[-1:].isalpha():  # So that x1 and 25 do not run together.
        fact = Text("{column}: {value}", column=name, value=own)
    else:
        fact = Text("{column} {value}", column=name, value=own)
    if first:
        return Text("{fact}, against {overall} overall.", fact=fact, overall=overall)
    return Text("{fact}, against {overall}.", fact=fact, overall=overall)


def typical_names(result: Result, cluster: int) -> list[str]:
    """It calls kernels."""
    return [
        result.data.table.row_name(row) for row in result.rows[remoteness(result).typical(cluster)].tolist()
    ]


def typical_sheet(named: NamedResult) -> tuple[Sheet, Ints]:
    """The rows nearest to each center with all their columns, and which rows of the table they are."""
    result, found = named.result, remoteness(named.result)
    points = found.typical_points
    rows, table = result.rows[points], result.data.table
    chosen = Table(tuple(column.take(rows) for column in table.columns))
    distances = distance_field(found.distances[points])
    fields = [cluster_field(named, result.labels[points]), number_field(Text("Row"), rows + 1)]
    fields += table_sheet(chosen, [distances]).fields[1:]
    return Sheet(len(rows), fields, Text("Typical rows")), rows


def comparison_sheet(named: NamedResult, portraits: Sequence[Portrait], *, narrow: bool = False) -> Sheet:
    """The figures and the tests side by side."""
    figures, lines = figure_sheet(named, portraits, narrow=narrow), _lines(portraits)
    tests = _test_fields(named.result, lines, narrow=narrow)
    return replace(figures, fields=[*figures.fields, *tests])


def figure_sheet(named: NamedResult, portraits: Sequence[Portrait], *, narrow: bool) -> Sheet:
    """A line for each column, and one below it for each value of a category."""
    result, lines = named.result, _lines(portraits)

    def figures(cluster: int) -> Field:
        checkpoint()
        name = tr("All rows") if cluster == ALL_ROWS else named.name(cluster)
        size = len(result.labels) if cluster == ALL_ROWS else result.sizes[cluster]
        title = tr("{name} (n\u00a0=\u00a0{count})", name=name, count=size)
        means = as_floats([_mean(*line, cluster) for line in lines])
        return Field(title, lambda line: _figure(*lines[line], cluster, narrow=narrow), means)

    clusters = [*largest_clusters(result.sizes, MOST_CLUSTERS).tolist(), ALL_ROWS]
    return Sheet(
        len(lines), [_heading_field(lines), *map(figures, clusters)], Text("Each column in each cluster")
    )


def difference_sheet(result: Result, portraits: Sequence[Portrait]) -> Sheet:
    lines: list[Line] = [(portrait, None) for portrait in portraits]
    fields = [_heading_field(lines), *_test_fields(result, lines, narrow=False)]
    return Sheet(len(lines), fields, Text("How much each column differs between the clusters"))


def _lines(portraits: Sequence[Portrait]) -> list[Line]:
    return [
        (portrait, level)
        for portrait in portraits
        for level in (None, *range(len(portrait.levels) if isinstance(portrait, Tallies) else 0))
    ]


def _heading_field(lines: Sequence[Line]) -> Field:
    return Field(Text("Column"), lambda line: _heading(*lines[line]))


def _test_fields(result: Result, lines: Sequence[Line], *, narrow: bool) -> list[Field]:
    tests: list[Difference | None] = []
    for place, (portrait, level) in enumerate(lines):
        checkpoint(place / len(lines))
        tests.append(difference(result, portrait) if level is None else None)

    def test_tip(line: int) -> str:
        test = tests[line]
        return f"{test.method.value[1]}: {_statistic(test, narrow=False)}" if test else ""

    explained = as_floats([each.explained if level is None else np.nan for each, level in lines])
    statistics = as_floats([test.statistic if test else np.nan for test in tests])
    p = as_floats([test.p if test else np.nan for test in tests])
    meaning = Text("The share of the variance between the clusters; for a category, Cramér's V²")
    return [
        Field(
            Text("Test"), lambda line: _statistic(tests[line], narrow=narrow), statistics, line_tip=test_tip
        ),
        Field("p", lambda line: _p_value(tests[line], p[line]), p, tip=ROUGH),
        Field(
            Text("Explained"),
            lambda line: percent(explained[line]) if tests[line] else "",
            explained,
            tip=meaning,
        ),
    ]


def _heading(portrait: Portrait, level: int | None) -> str:
    if isinstance(portrait, Tallies) and level is not None:
        return f"{_INDENT}{portrait.levels[level]}"
    return f"{portrait.name}*" if portrait.clustered else portrait.name


def _mean(portrait: Portrait, level: int | None, cluster: int) -> float:
    if isinstance(portrait, Averages):
        return float(portrait.means[cluster])
    return math.nan if level is None else float(portrait.quantities[level].means[cluster])


def _figure(portrait: Portrait, level: int | None, cluster: int, *, narrow: bool) -> str:
    mean, form = _mean(portrait, level, cluster), portrait.attribute.form
    if math.isnan(mean):
        return "" if form is Form.CATEGORY and level is None else DASH
    if not isinstance(portrait, Averages) or form is Form.FLAG:
        return f"{percent(mean)} ({show(round(mean * portrait.counts[cluster]))})"
    deviation, spread = portrait.deviations[cluster], portrait.deviations[ALL_ROWS]
    if math.isnan(deviation) or (narrow and form is Form.DATE):
        return portrait.write(mean, 1 if form is Form.DATE else _FINER)
    if form is Form.DATE:
        return tr("{date} ± {days} d", date=portrait.write(mean), days=brief(deviation, spread))
    return tr(
        "{mean} ± {deviation}", mean=portrait.write(mean, _FINER), deviation=portrait.write(deviation, _FINER)
    )


def _statistic(test: Difference | None, *, narrow: bool) -> str:
    if test is None or math.isnan(test.statistic):
        return DASH if test else ""
    degrees = "" if narrow else f"({', '.join(map(str, test.degrees))})"
    value = "∞" if math.isinf(test.statistic) else decimals(test.statistic, 2 if test.statistic < 100 else 0)
    return f"{test.method.value[0]}{degrees} = {value}"


def _p_value(test: Difference | None, p: float) -> str:
    if test is None:
        return ""
    text = f"<{_LEAST_P}" if p < _LEAST_P else decimals(p, 3)
    return f"{text}†" if test.rough else text
