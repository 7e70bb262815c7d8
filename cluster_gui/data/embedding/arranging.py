"""What t-SNE and UMAP share: which points are arranged, where they start, and where the rest go."""

from abc import abstractmethod
from collections.abc import Iterator
from time import monotonic

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, as_floats, sample_rows
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.data.components import principal_components
from cluster_gui.data.embedding.graph import Singles
from cluster_gui.data.embedding.method import Embedding, Watcher
from cluster_gui.data.geometry import Geometry, Search
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.parallel import one_blas_thread

MOST_ARRANGED = 100_000  # Exact neighbors take time with the square of the points.
_JITTER = 0.01  # Of the spread. It parts points that start together, and fills axes that the data lacks.
_GRAPH_SHARE = 0.15  # Of the time, roughly, goes to finding the neighbors.
_SECONDS_BETWEEN_LOOKS = 0.04
_LEAST_WIDTH = 1e-6  # t-SNE shrinks points that are all equally far apart to a dot; they keep their start.
_FAR_SHARE = 2  # Percent of the points at either end of an axis that may be outliers.


class NeighborEmbedding(Embedding):
    """One that moves the points, round by round, until neighbors lie together. Equal points share a place."""

    keeps_distances = False
    most_dimensions = 3

    @abstractmethod
    def rounds(self, search: Search, start: Floats, random: np.random.Generator) -> Iterator[Singles]:
        """The places after each round, from those at the start. Both are in the search's order."""

    def places(
        self, geometry: Geometry, dimensions: int, seed: int = 0, watch: Watcher | None = None
    ) -> Floats:
        distinct = geometry.distinct()
        different = geometry if len(distinct.firsts) == len(geometry) else geometry.take(distinct.firsts)
        if len(different) == 1:
            return np.zeros((len(geometry), dimensions))
        random = np.random.default_rng(seed)
        chosen = sample_rows(len(different), MOST_ARRANGED)
        arranged = different if len(chosen) == len(different) else different.take(chosen)
        share = len(chosen) / len(different)
        places = np.full((len(different), dimensions), np.nan)
        with one_blas_thread():  # The rounds would magnify a change in the last digit.
            start = _starting_places(arranged.points, dimensions, random)
        places[chosen] = start[:, :dimensions]
        if watch:
            watch(places[distinct.groups])
        with portion(0, share * _GRAPH_SHARE):
            search = arranged.search()
            settling = self.rounds(search, start[search.order], random)
        looked, pause = monotonic(), _SECONDS_BETWEEN_LOOKS * max(1, len(geometry) / MOST_ARRANGED)
        with portion(share * _GRAPH_SHARE, share):
            for moving in settling:
                if watch and monotonic() - looked > pause:
                    places[chosen[search.order]] = moving[:, :dimensions]
                    watch(places[distinct.groups])
                    looked = monotonic()
        has_collapsed = np.ptp(moving, axis=0).max() < _LEAST_WIDTH
        places[chosen[search.order]] = (start[search.order] if has_collapsed else moving)[:, :dimensions]
        places[chosen] -= places[chosen].mean(axis=0)
        if len(chosen) < len(different):
            with portion(share, 1):
                _place_the_rest(different, chosen, places, random)
        return places[distinct.groups]


def _starting_places(points: Floats, dimensions: int, random: np.random.Generator) -> Floats:
    """The principal components, with unit spread, in three columns of which any beyond `dimensions` is 0."""
    scores = principal_components(points, dimensions).scores(points)
    low, high = np.percentile(scores, [_FAR_SHARE, 100 - _FAR_SHARE], axis=0)
    scores = scores.clip(2 * low - high, 2 * high - low)  # Lest an outlier squeeze the others into a dot.
    start = np.zeros((len(points), 3))
    start[:, : scores.shape[1]] = (scores - scores.mean(axis=0)) / (scores.std(axis=0).max() or 1.0)
    start[:, :dimensions] += random.normal(0, _JITTER, (len(points), dimensions))
    return start


def _place_the_rest(geometry: Geometry, chosen: Ints, places: Floats, random: np.random.Generator) -> None:
    """Put each other point beside its nearest chosen one, within that one's own room in the picture."""
    anchors = as_floats(places[chosen])
    room = Normed(anchors).search().neighbors(2, np.arange(len(chosen)))[0][:, 1:] / 2
    nearest, _ = geometry.nearest(chosen)
    for start in range(0, len(places), MOST_ARRANGED):
        checkpoint()
        own = nearest[start : start + MOST_ARRANGED]
        offsets = random.uniform(-1, 1, (len(own), places.shape[1])) / np.sqrt(places.shape[1])
        places[start : start + MOST_ARRANGED] = anchors[own] + room[own] * offsets
    places[chosen] = anchors
