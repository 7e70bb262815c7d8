"""The embeddings that keep large distances: principal components, and classical scaling."""

import numpy as np

from cluster_gui.core.arrays import Floats, Ints, sample_rows
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.text import Text
from cluster_gui.data.components import principal_components
from cluster_gui.data.embedding.method import Embedding, Watcher
from cluster_gui.data.geometry import Geometry
from cluster_gui.data.mds import classical_mds
from cluster_gui.data.normed import Normed
from cluster_gui.kernels.distances import EUCLIDEAN
from cluster_gui.kernels.parallel import one_blas_thread

_EXACT_POINTS = 2000  # Up to here, every distance is used.
_LANDMARKS = 1000
_LANDMARK_AXES = 10  # More than are shown, so that all the points can choose the widest among them.
_POINTS_IN_A_BLOCK = 2000


class PrincipalComponents(Embedding):
    name = Text("Principal components")
    word = "PC"

    def places(
        self, geometry: Geometry, dimensions: int, seed: int = 0, watch: Watcher | None = None
    ) -> Floats:
        return _widest_axes(geometry.points, dimensions)


class Mds(Embedding):
    name = Text("MDS")
    word = "MDS"

    def places(
        self, geometry: Geometry, dimensions: int, seed: int = 0, watch: Watcher | None = None
    ) -> Floats:
        if isinstance(geometry, Normed) and geometry.norm == EUCLIDEAN:  # The same picture, at any size.
            return _widest_axes(geometry.points, dimensions)
        distinct = geometry.distinct()
        with one_blas_thread():
            if len(geometry) <= _EXACT_POINTS:
                places = classical_mds(geometry.table(), dimensions)
            else:
                places = _widest_axes(
                    _from_landmarks(geometry, distinct.firsts, dimensions, seed), dimensions
                )
        return places[distinct.firsts][distinct.groups]


def _widest_axes(points: Floats, dimensions: int) -> Floats:
    scores = principal_components(points, dimensions).scores(points)
    return np.pad(scores, ((0, 0), (0, dimensions - scores.shape[1])))


def _from_landmarks(geometry: Geometry, candidates: Ints, dimensions: int, seed: int) -> Floats:
    """Each point placed by its distances to a sample that is scaled exactly (de Silva and Tenenbaum 2004)."""
    landmarks = candidates[sample_rows(len(candidates), _LANDMARKS, seed)]
    table = geometry.take(landmarks).table()
    unit = table.max() or 1.0
    positions = classical_mds(table / unit, max(dimensions, _LANDMARK_AXES))
    weights = positions / (positions**2).sum(axis=0).clip(np.finfo(float).tiny) * (-unit / 2)
    usual = np.square(table / unit).mean(axis=0)
    places = np.empty((len(geometry), positions.shape[1]))
    for start in range(0, len(geometry), _POINTS_IN_A_BLOCK):
        checkpoint(start / len(geometry))
        block = np.arange(start, min(start + _POINTS_IN_A_BLOCK, len(geometry)))
        places[block] = (np.square(geometry.between(block, landmarks) / unit) - usual) @ weights
    return places
