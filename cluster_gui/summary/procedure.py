"""What was done: the data, its preparation, and the algorithm with its settings."""

from collections.abc import Iterator

import numpy as np

from cluster_gui.core.arrays import as_floats
from cluster_gui.core.parameters import Choice, Flag, Parameter, Points
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, show, tr
from cluster_gui.files.writing.report import Block, Grid, Heading, Listing, Paragraph
from cluster_gui.summary.tables import Setting, settings_of
from cluster_gui.workspace.clustering import Clustering

MOST_FEATURES = 60
_MOST_POINTS = 20
_SCALINGS = {
    "none": Text("The features were not scaled."),
    "zscore": Text(
        "Each feature was standardized to a mean of 0 and a standard deviation of 1 (z-scores, dividing by "
        "n)."
    ),
    "minmax": Text("Each feature was scaled to run from 0 to 1 (min-max)."),
    "robust": Text("Each feature was centered on its median and divided by its interquartile range."),
}
_FILLINGS = {
    "mean": Text("Missing values were filled with their feature's mean."),
    "median": Text("Missing values were filled with their feature's median."),
}


def describe_data(clustering: Clustering) -> Iterator[Block]:
    table, preparation = clustering.document.table, clustering.document.preparation
    features = table.having(Role.FEATURE)
    sentences = [
        Text(
            "The data has {rows} {rows:row|rows}, clustered on {count} {count:feature|features}.",
            rows=len(table),
            count=len(features),
        )
    ]
    sentences += clustering.result.data.notes
    if preparation.missing in _FILLINGS and any(column.missing.any() for column in features):
        sentences.append(_FILLINGS[preparation.missing])
    sentences.append(_SCALINGS[preparation.scale])
    if preparation.scale != "none":
        sentences.append(Text("Distances and indices are in the scaled units, centers in the original ones."))
    if preparation.row_order:
        sentences.append(
            Text("The rows were read in a shuffled order (seed {seed}).", seed=str(preparation.row_order))
        )
    sentences += [
        Text("The known classes are in column “{name}”.", name=column.name)
        for column in table.having(Role.CLASS)
    ]
    yield Heading(tr("Data and preparation"))
    yield Paragraph(show(tuple(sentences)))
    yield Grid(
        tr("The features before preparation"),
        [
            tr("Feature"),
            tr("Mean"),
            tr("Standard deviation"),
            tr("Minimum"),
            tr("Maximum"),
            tr("Missing values"),
        ],
        [_statistics(column) for column in features[:MOST_FEATURES]],
    )
    yield from cut_short(MOST_FEATURES, len(features))
    yield from (Paragraph(str(note), note=True) for note in table.notes)


def describe_method(clustering: Clustering) -> Iterator[Block]:
    about, settings = clustering.result.algorithm.about, list(map(_setting, settings_of(clustering.result)))
    sentences = [Text("The clustering algorithm was {name} [1].", name=about.name)]
    if settings:
        sentences.append(Text("The settings were: {settings}.", settings=settings))
    yield Heading(tr("Method"))
    yield Paragraph(show((*sentences, Text("Its steps are as follows."))))
    yield Listing([str(line) for line in about.pseudocode])


def cut_short(most: int, count: int) -> Iterator[Block]:
    if count > most:
        yield Paragraph(tr("The first {shown} of {count} are listed.", shown=most, count=count), note=True)


def _statistics(column: Column) -> list[str]:
    checkpoint()
    known = as_floats(column.values[~column.missing])
    deviation = known.std(ddof=1) if len(known) > 1 else np.nan
    figures = known.mean(), deviation, known.min(), known.max(), len(column.values) - len(known)
    return [column.name, *map(show, figures)]


def _setting(setting: Setting) -> Text:
    name, value = setting.parameter.label, _value(setting.parameter, setting.value)
    if setting.estimated:
        return Text("{name} = {value} (estimated from the data)", name=name, value=value)
    return Text("{name} = {value}", name=name, value=value)


def _value(parameter: Parameter, value: object) -> str:
    """Numbers keep every digit, so that the run can be repeated."""
    match parameter:
        case Choice():
            return str(parameter.options[str(value)])
        case Flag():
            return tr("yes") if value else tr("no")
        case Points():
            points = [f"({text.replace(',', ', ')})" for text in parameter.format(value).split(";")]
            return " ".join(points[:_MOST_POINTS] + ["…"] * (len(points) > _MOST_POINTS))
        case _:
            return parameter.format(value)
