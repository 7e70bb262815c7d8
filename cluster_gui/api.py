"""The functions that programs call."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from cluster_gui.algorithms import configured, require_suitable
from cluster_gui.analysis.scores import INDICES, Scorer
from cluster_gui.analysis.sweep import labels_for_each_k, usual_ks
from cluster_gui.core.arrays import NOISE, Floats, Ints
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.distances import find_distance, misfit
from cluster_gui.data.keywords import DataKeywords, dataset_from, for_metric, split_keywords
from cluster_gui.data.lexicons import NO_CLASS, encode_classes
from cluster_gui.data.normed import Normed
from cluster_gui.files.memory import class_column, clean_points
from cluster_gui.methods.common_parameters import METRIC, POWER, SEED, WINDOW
from cluster_gui.methods.driver import run
from cluster_gui.methods.result import Result


def cluster(points: Any, algorithm: str, **keywords: Any) -> Result:
    """Cluster an array, nested lists, a DataFrame or a table from `read_table`.

    The keywords are those of `DataKeywords`, such as `columns` and `scale`, and the algorithm's parameters.
    Parameters that are left out are estimated, and reported in the result's `parameters`.
    """
    of_data, parameters = split_keywords(keywords)
    settings = configured(str(algorithm), parameters)
    data = dataset_from(points, for_metric(of_data, parameters.get("metric")))
    require_suitable(settings, data.usual_distance)
    return run(settings, data)


def score(
    points: Any,
    labels: Any,
    index: str,
    *,
    metric: str | None = None,
    p: float = 2,
    window: int | None = None,
    **keywords: Unpack[DataKeywords],
) -> float:
    """One validity index, exactly; NaN where it is undefined.

    `labels` has a cluster for each row used, or for each row of the table; -1 is noise, and None leaves a row
    out. `metric` applies to the silhouette and to Dunn's index.
    """
    if str(index) not in INDICES:
        raise UserError(
            tr("There is no index “{name}”. Choose from: {names}.", name=index, names=list(INDICES))
        )
    data = dataset_from(points, for_metric(keywords, metric))
    if INDICES[index].against_classes and data.classes is None:
        raise UserError(tr("{name} compares clusters with known classes. Pass them as classes.", name=index))
    data, numbered = _labeled(_measured(data, metric, p, window), labels)
    return Scorer(data, numbered).score(index).value


def suggest(points: Any, **keywords: Unpack[DataKeywords]) -> list[Result]:
    """A few clusterings, the most convincing first. The last of each result's `notes` gives the reason.

    On large data the search runs on a sample, and the settings that it finds are then run on all rows.
    """
    from cluster_gui.analysis.suggestions import results_on_all_rows, suggestions

    data = dataset_from(points, keywords)
    return results_on_all_rows(suggestions(data), data)


def embed(
    points: Any,
    method: str,
    dimensions: int = 2,
    seed: int = 0,
    *,
    metric: str | None = None,
    p: float = 2,
    window: int | None = None,
    **keywords: Any,
) -> Floats:
    """A picture of the data by "pca", "mds", "tsne" or "umap": an array with a row for each row used.

    The keywords are those of `DataKeywords`, and `perplexity` for t-SNE or `n_neighbors` and `min_dist` for
    UMAP. Those two have at most three dimensions.
    """
    from cluster_gui.data.embedding import find_embedding

    of_data, settings = split_keywords(keywords)
    embedding = find_embedding(str(method), **settings)
    dimensions, seed = embedding.checked_dimensions(dimensions), SEED.coerce("seed", seed)
    if not of_data and metric is None and (clean := clean_points(points)) is not None:
        return embedding.places(Normed(clean), dimensions, seed)  # A table of many columns is slow to make.
    data = dataset_from(points, for_metric(of_data, metric))
    if metric is not None or method != "pca":  # Components are of the points themselves, as in the plot.
        data = _measured(data, metric, p, window)
    return embedding.places(data.geometry, dimensions, seed)


def evidence(result: Result) -> dict[str, Any]:
    """Under "k", the indices for each k and the k that each prefers; under "sensitivity", how far the result
    agrees with those of other scalings, distances and linkages."""
    from cluster_gui.summary.findings import evidence_object

    return evidence_object(result)


def labels_by_k(result: Result, ks: Iterable[int] | None = None) -> dict[int, Ints]:
    """For each k, the labels that the result's method and settings give its rows."""
    return labels_for_each_k(result, usual_ks(result) if ks is None else ks)


def _measured(data: Dataset, metric: str | None, p: float, window: int | None) -> Dataset:
    distance = find_distance(
        METRIC.coerce("metric", data.usual_distance if metric is None else metric),
        POWER.coerce("p", p),
        None if window is None else WINDOW.coerce("window", window),
    )
    if problem := misfit(distance, data.usual_distance):
        raise UserError(str(problem))
    return data.under(distance)


def _labeled(data: Dataset, labels: Any) -> tuple[Dataset, Ints]:
    """The points that have a label, and labels of any kind as consecutive numbers."""
    try:
        shape = np.shape(labels)
    except ValueError:  # Ragged lists.
        shape = ()
    if shape not in ((len(data),), (len(data.table),)):
        raise UserError(tr("There must be one label for each of the {rows} rows.", rows=len(data)))
    codes, names = encode_classes(class_column(labels, len(labels)))
    if len(codes) != len(data):
        codes = codes[data.rows]
    labeled = np.flatnonzero(codes != NO_CLASS)
    if not len(labeled):
        raise UserError(tr("There must be one label for each of the {rows} rows.", rows=len(data)))
    if len(labeled) < len(data):
        data, codes = data.take(labeled), codes[labeled]
    clustered = ~np.isin(names, ["-1", "-1.0"])[codes]
    numbered = np.full(len(codes), NOISE)
    numbered[clustered] = np.unique(codes[clustered], return_inverse=True)[1]
    return data, numbered
