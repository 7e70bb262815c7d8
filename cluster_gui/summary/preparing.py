"""What was done to the data before it was clustered, in sentences and as rows of a sheet."""

from collections.abc import Iterator, Sequence

from cluster_gui.core.sheet import percent
from cluster_gui.core.table import Measure, Role
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.lexicons import Calendar, gaps_of
from cluster_gui.data.matrices import Dissimilarity
from cluster_gui.data.settings import (
    COMPONENTS,
    MISSING,
    PER_ROW,
    ROW_ORDER,
    SCALE,
    TRANSFORM,
    WEIGHT,
    Preparation,
)
from cluster_gui.data.stages import Reduction
from cluster_gui.kernels.distances import EARTH_RADIUS
from cluster_gui.methods.captions import LISTED_ITEMS, cut_off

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
    "zero": Text("Missing values were counted as zero."),
    "keep": Text("Missing values were filled with their feature's mean."),
}
_PER_ROW = {
    "zscore": Text("Each row was standardized to a mean of 0 and a standard deviation of 1."),
    "share": Text("Each row was divided by its sum."),
    "clr": Text(
        "Each row became its centered log-ratios, with a zero taken as 0.65 times its feature's least "
        "positive value."
    ),
}


def preparation_sentences(data: Dataset) -> Iterator[Text]:
    """In the order of the work."""
    preparation = data.preparation
    if parents := _parents(preparation):
        yield Text("Only the rows of {names} were clustered.", names=parents)
    if preparation.where:
        yield Text(
            "Only rows with {conditions} were clustered.", conditions=list(map(str, preparation.where))
        )
    if data.is_matrix or data.sphere:
        yield from _on_layout(data)
    else:
        yield from _on_features(data)
    if preparation.row_order:
        yield Text("The rows were read in a shuffled order (seed {seed}).", seed=str(preparation.row_order))


def _on_layout(data: Dataset) -> Iterator[Text]:
    if data.sphere:
        yield from _on_gaps(data)
        yield Text(
            "The places lie on a sphere of radius {radius} km. Distances and indices are in kilometers, and "
            "centers in degrees.",
            radius=str(EARTH_RADIUS),
        )
    elif likeness := data.encoding.stage(Dissimilarity):
        yield Text("A similarity s became the distance {formula}.", formula=likeness.formula)
    else:
        yield Text("The distances were given as a matrix.")


def _on_features(data: Dataset) -> Iterator[Text]:
    preparation, encoding = data.preparation, data.encoding
    yield from _on_gaps(data)
    yield from _on_transforms(data)
    if preparation.per_row != "none":
        yield _PER_ROW[preparation.per_row]
    yield from _on_measures(data)
    if data.distance and data.distance.ignores_scale and not preparation.components:
        yield Text("The distance measures each feature in its own way, so scaling does not apply.")
    elif encoding.scale != "none" and any(not levels.ordered for levels in encoding.levels.values()):
        yield Text("The other features were scaled: {scale}.", scale=SCALE.options[encoding.scale])
    elif preparation.scale == "auto" and encoding.scale == "none" and not encoding.levels:
        yield Text("The features share one unit, so they were not scaled.")
    else:
        yield _SCALINGS[encoding.scale]
    if weights := _weights(data):
        yield Text("These weights multiply the features' terms in the distance: {weights}.", weights=weights)
    if reduction := encoding.stage(Reduction):
        yield Text(
            "The clustering used {count} principal {count:component|components}, "
            "with {share} of the variance.",
            count=len(data.axes),
            share=percent(reduction.components.shares.sum()),
        )
    if not encoding.reversible:
        yield Text(
            "Distances and indices are in the prepared units. Centers are given in the table's own values."
        )
    elif _transforms(data):
        yield Text(
            "Distances and indices are in the prepared units, from which the centers were converted back."
        )
    elif data.applied_scale != "none":
        yield Text("Distances and indices are in the scaled units, centers in the original ones.")


def preparation_rows(data: Dataset) -> list[tuple[Text, object, None]]:
    """Scaling, gaps and the order of the rows, and whatever else was used."""
    preparation = data.preparation
    transforms = [
        Text("{name} = {value}", name=name, value=TRANSFORM.options[kind])
        for name, kind in _transforms(data).items()
    ]
    optional: list[tuple[Text, object]] = [
        (Text("Categories"), _having(data, Measure.CATEGORY)),
        (Text("Ordinal"), _orders(data)),
        (Text("Cluster only"), _parents(preparation)),
        (Text("Conditions"), list(map(str, preparation.where))),
        (TRANSFORM.label, _few(transforms)),
        (PER_ROW.label, None if preparation.per_row == "none" else PER_ROW.describe(preparation.per_row)),
        (WEIGHT.label, _weights(data)),
        (COMPONENTS.label, preparation.components and len(data.axes)),
    ]
    return [
        (SCALE.label, SCALE.describe(data.applied_scale), None),
        (MISSING.label, MISSING.describe(preparation.missing), None),
        (ROW_ORDER.label, preparation.row_order, None),
        *((name, value, None) for name, value in optional if value),
    ]


def _on_gaps(data: Dataset) -> Iterator[Text]:
    missing = data.preparation.missing
    if missing == "drop":
        return
    gapped = [column for column in data.table.having(Role.FEATURE) if gaps_of(column)[data.rows].any()]
    if gapped and missing == "keep" and data.distance and data.distance.skips_gaps:
        yield Text("Two rows were compared on the features that both have.")
        return
    if any(not column.is_categorical for column in gapped):
        yield _FILLINGS[missing]
    if any(column.is_categorical for column in gapped):
        if missing == "zero":
            yield Text("A gap in a category counted as a value of its own.")
        else:
            yield Text(
                "A gap in a category was filled with its most common value, or an ordinal one's median."
            )


def _on_transforms(data: Dataset) -> Iterator[Text]:
    transforms = _transforms(data)

    def having(kind: str) -> list[object]:
        return _few([name for name, each in transforms.items() if each == kind])

    if names := having("log"):
        yield Text(
            "Natural logarithms were taken of {names}, after adding 1 to a feature with zeros.", names=names
        )
    if names := having("sqrt"):
        yield Text("Square roots were taken of {names}.", names=names)
    if names := having("rank"):
        yield Text("The values of {names} were replaced by their ranks.", names=names)


def _on_measures(data: Dataset) -> Iterator[Text]:
    if names := _having(data, Measure.CATEGORY):
        yield Text(
            "These features are categories, whose values are only equal or different: {names}.", names=names
        )
    if orders := _orders(data):
        yield Text("These features count by rank: {names}.", names=orders)
    if names := _few([name for name, each in data.encoding.lexicons.items() if isinstance(each, Calendar)]):
        yield Text("These dates count in days: {names}.", names=names)


def _parents(preparation: Preparation) -> str:
    return " › ".join(subset.name for subset in preparation.subsets if subset.name)


def _having(data: Dataset, measure: Measure) -> list[object]:
    return _few([column.name for column in data.table.having(Role.FEATURE) if column.measure is measure])


def _orders(data: Dataset) -> list[object]:
    ordered = {name: each.names for name, each in data.encoding.levels.items() if each.ordered}
    return _few([f"{name} ({' < '.join(map(str, _few(list(order))))})" for name, order in ordered.items()])


def _transforms(data: Dataset) -> dict[str, str]:
    kinds = {column.name: data.preparation.transform_of(column) for column in data.table.having(Role.FEATURE)}
    return {name: kind for name, kind in kinds.items() if kind != "none"}


def _weights(data: Dataset) -> list[object]:
    weights = {column.name: data.preparation.weight_of(column) for column in data.table.having(Role.FEATURE)}
    return _few(
        [Text("{name} = {value}", name=name, value=each) for name, each in weights.items() if each != 1]
    )


def _few(items: Sequence[object]) -> list[object]:
    return cut_off(list(items[:LISTED_ITEMS]), len(items))
