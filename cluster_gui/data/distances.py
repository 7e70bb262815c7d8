"""The distances, each declared once. The form, the command and every algorithm take them from here."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.data.dataset import Dataset, Distance
from cluster_gui.data.encoding import Encoding
from cluster_gui.data.geometry import Geometry, Need
from cluster_gui.data.mixed_distances import VDM, Gower, Hamming, Jaccard
from cluster_gui.data.normed import Normed
from cluster_gui.data.pairwise import LOOKUP_COST, Pairwise
from cluster_gui.data.sphere import from_core
from cluster_gui.kernels.dissimilarities import NO_WEIGHTS, relative_table, warping_table
from cluster_gui.kernels.distances import EUCLIDEAN, Norm
from cluster_gui.kernels.distinct import distinct_rows

_SAFE_GAPS = (1e-37, 1e37)  # Their eighth powers neither vanish nor overflow.


@dataclass(frozen=True)
class Minkowski(Distance):
    name = Text("Minkowski")
    suits_places = True
    settings: ClassVar[tuple[str, ...]] = ("p",)

    def fit(self, data: Dataset) -> Normed:
        sizes = np.abs(data.points[data.points != 0]) if 2 < self.p < math.inf else np.empty(0)
        if sizes.size and not (_SAFE_GAPS[0] < sizes.min() * 1e-16 and sizes.max() < _SAFE_GAPS[1]):
            # The float after a whole power takes the slow path, which cannot overflow.
            return _weighted(data, Norm(math.nextafter(self.p, math.inf)))
        return _weighted(data, Norm(self.p))


def _weighted(data: Dataset, norm: Norm) -> Normed:
    """The points hold their weights as the Euclidean norm needs them."""
    if norm.p == 2 or data.encoding.is_unweighted:
        return Normed(data.points, norm)
    return Normed.over(data.points, norm, partial(np.multiply, data.encoding.factors(norm.p)))


class Euclidean(Minkowski):
    name = Text("Euclidean")
    settings = ()
    offers = Need.MEANS


@dataclass(frozen=True)
class Manhattan(Minkowski):
    name = Text("Manhattan")
    settings = ()
    p: float = 1.0


@dataclass(frozen=True)
class Chebyshev(Minkowski):
    name = Text("Chebyshev")
    settings = ()
    p: float = math.inf


class Cosine(Distance):
    """Half the squared Euclidean distance between unit vectors."""

    name = Text("Cosine")
    in_data_units = False

    def fit(self, data: Dataset) -> Normed:
        geometry = Normed.over(data.points, Norm(2.0, angular=True), partial(self._straighten, data.encoding))
        if (undefined := data.rows[np.isnan(geometry.points[:, 0])]).size:
            raise UserError(self._no_direction(undefined.min() + 1))
        return geometry

    def _straighten(self, encoding: Encoding, points: Floats) -> Floats:
        return points

    def _no_direction(self, row: int) -> str:
        return tr(
            "Row {row} is all zeros, so its cosine distance is undefined. "
            "Remove it or choose another distance.",
            row=row,
        )


class Correlation(Cosine):
    """The cosine distance between centered rows."""

    name = Text("Correlation")

    def _straighten(self, encoding: Encoding, points: Floats) -> Floats:
        if (encoding.weights != 1).any():
            roots = np.sqrt(encoding.weights)
            return as_floats(points - np.outer(points @ roots / encoding.weights.sum(), roots))
        shifted = points - points[:, :1]  # Makes a constant row exactly zero.
        return as_floats(shifted - shifted.mean(axis=1, keepdims=True))

    def _no_direction(self, row: int) -> str:
        return tr(
            "Row {row} has the same value in every feature, so its correlation is undefined. "
            "Remove it or choose another distance.",
            row=row,
        )


class Mahalanobis(Distance):
    """The Euclidean distance between whitened points, without the directions that have no variance."""

    name = Text("Mahalanobis")
    in_data_units = False

    def fit(self, data: Dataset) -> Normed:
        rows, columns = data.points.shape
        if rows <= columns:
            raise UserError(
                tr(
                    "The Mahalanobis distance needs more rows than features. "
                    "Choose fewer features or another distance."
                )
            )
        shifted = data.points - data.points[0]
        centered = shifted - shifted.mean(axis=0)
        spread = centered.std(axis=0, ddof=1)
        spread[spread == 0] = 1.0
        standard = centered / spread  # So that no column is lost for its small units.
        variances, directions = np.linalg.eigh(standard.T @ standard / (rows - 1))
        variances[variances <= variances[-1] * 1e-12] = math.inf
        whitening = directions / np.sqrt(variances) / spread[:, None]
        return Normed.over(data.points, EUCLIDEAN, partial(_whitened, data.points[0], whitening))


def _whitened(origin: Floats, whitening: Floats, points: Floats) -> Floats:
    return as_floats((points - origin) @ whitening)


class SqEuclidean(Distance):
    name = Text("Squared Euclidean")
    suits_places = True
    in_data_units = False

    def fit(self, data: Dataset) -> Normed:
        return Normed(data.points, Norm(2.0, squared=True))


class Canberra(Distance):
    name = Text("Canberra")
    offers = Need.DISSIMILARITIES
    in_data_units = False

    def fit(self, data: Dataset) -> Pairwise:
        measure = partial(relative_table, weights=data.encoding.mismatch_weights)
        return Pairwise.measuring(data.points, measure, self.pair_cost(data.points.shape[1]))

    def pair_cost(self, columns: int) -> int:
        return LOOKUP_COST + 4 * columns


class BrayCurtis(Distance):
    name = Text("Bray-Curtis")
    offers = Need.DISSIMILARITIES
    in_data_units = False

    def fit(self, data: Dataset) -> Pairwise:
        points = data.points
        if points.min() < 0:
            firsts, groups, _ = distinct_rows(np.vstack([points, -points]))
            opposites = firsts[groups[len(points) :]]
            for point in np.flatnonzero((opposites < len(points)) & points.any(axis=1))[:1]:
                raise UserError(
                    tr(
                        "Rows {row} and {other} add up to 0 in every feature, so their Bray-Curtis distance "
                        "is undefined. It is meant for amounts that are not negative.",
                        row=data.rows[point] + 1,
                        other=data.rows[opposites[point]] + 1,
                    )
                )
        factors = data.encoding.factors(1.0)

        def measure(these: Floats, those: Floats) -> Floats:
            return relative_table(these * factors, those * factors, NO_WEIGHTS)

        return Pairwise.measuring(points, measure, self.pair_cost(points.shape[1]))

    def pair_cost(self, columns: int) -> int:
        return LOOKUP_COST + 2 * columns


@dataclass(frozen=True)
class DTW(Distance):
    name = Text("Time warping (DTW)")
    offers = Need.DISSIMILARITIES
    settings = ("window",)

    window: int | None = None

    def fit(self, data: Dataset) -> Pairwise:
        length = data.points.shape[1]
        measure = partial(warping_table, window=self._window(length))
        return Pairwise.measuring(data.points, measure, self.pair_cost(length))

    def pair_cost(self, columns: int) -> int:
        return LOOKUP_COST + 2 * columns * min(columns, 2 * self._window(columns) + 2)

    def _window(self, length: int) -> int:
        return length if self.window is None else self.window


class Haversine(Distance):
    """The way over the ground between two places, in kilometers."""

    name = Text("Great circle, km")
    suits_places = True

    def fit(self, data: Dataset) -> Normed:
        return Normed.over(data.points, Norm(2.0, angular=True, arc=True), from_core)


class Precomputed(Distance):
    name = Text("Given as a matrix")
    offers = Need.DISSIMILARITIES
    is_given = True

    def fit(self, data: Dataset) -> Geometry:
        return data.as_matrix().geometry

    def pair_cost(self, columns: int) -> int:
        return LOOKUP_COST


DISTANCES: dict[str, type[Distance]] = {
    kind.__name__.lower(): kind
    for kind in (
        Euclidean,
        Manhattan,
        Chebyshev,
        Minkowski,
        Cosine,
        Correlation,
        Mahalanobis,
        SqEuclidean,
        Canberra,
        BrayCurtis,
        Gower,
        Hamming,
        Jaccard,
        VDM,
        DTW,
        Haversine,
        Precomputed,
    )
}


def find_distance(metric: str, p: float = 2.0, window: int | None = None) -> Distance:
    kind = DISTANCES[metric]
    given: dict[str, Any] = {"p": p, "window": window}
    return kind(**{name: given[name] for name in kind.settings})


def misfit(distance: Distance, usual_distance: str) -> Text | None:
    """Why a distance has no meaning for the kind of data that has this usual distance."""
    usual = DISTANCES[usual_distance]
    if usual.is_given and not distance.is_given:
        return Text(
            "The data is a matrix of distances, so the {distance} distance does not apply. "
            "Leave the distance out, or read the rows as points.",
            distance=distance.name,
        )
    if usual is Haversine and not distance.suits_places:
        return Text(
            "The rows are places, so the {distance} distance does not apply. "
            "Leave the distance out, or read the rows as points.",
            distance=distance.name,
        )
    if isinstance(distance, Haversine) and usual is not Haversine:
        return Text(
            "The great-circle distance needs places: the features must be a latitude and a longitude."
        )
    return None
