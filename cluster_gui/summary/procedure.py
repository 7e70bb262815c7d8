"""What was done: the data, its preparation, and the algorithm with its settings."""

from collections.abc import Iterator

import numpy as np

from cluster_gui.core.arrays import as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.sheet import listing
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, show, tr
from cluster_gui.files.writing.report import Block, Listing, Paragraph
from cluster_gui.methods.result import Result
from cluster_gui.summary.settings import settings_of

MOST_FEATURES = 60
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


def describe_data(result: Result) -> Iterator[Block]:
    table, preparation = result.data.table, result.data.preparation
    features = table.having(Role.FEATURE)
    sentences = [
        Text(
            "The data has {rows} {rows:row|rows}, clustered on {count} {count:feature|features}.",
            rows=len(table),
            count=len(features),
        )
    ]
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
    yield Paragraph(show(tuple(sentences)))
    figures = tr("Mean"), tr("Standard deviation"), tr("Minimum"), tr("Maximum"), tr("Missing values")
    rows = [_statistics(column) for column in features[:MOST_FEATURES]]
    yield listing(tr("The features before preparation"), [tr("Feature"), *figures], rows)
    yield from cut_short(len(features))


def describe_method(result: Result) -> Iterator[Block]:
    about = result.algorithm.about
    sentences = [Text("The clustering algorithm was {name} [1].", name=about.name)]
    if settings := [setting.phrase() for setting in settings_of(result)]:
        sentences.append(Text("The settings were: {settings}.", settings=settings))
    yield Paragraph(show((*sentences, Text("Its steps are as follows."))))
    yield Listing([str(line) for line in about.pseudocode])


def cut_short(features: int) -> Iterator[Block]:
    if features > MOST_FEATURES:
        yield Paragraph(
            tr("The first {shown} of {count} are listed.", shown=MOST_FEATURES, count=features), note=True
        )


def _statistics(column: Column) -> list[object]:
    checkpoint()
    known = as_floats(column.values[~column.missing])
    deviation = known.std(ddof=1) if len(known) > 1 else np.nan
    return [column.name, known.mean(), deviation, known.min(), known.max(), len(column.values) - len(known)]
