"""The embeddings of one table and of its edits, kept so that none is worked out twice."""

import threading
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self
from weakref import WeakKeyDictionary

from cluster_gui.core.arrays import Floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Table
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset, Distance
from cluster_gui.data.distances import find_distance
from cluster_gui.data.embedding import EMBEDDINGS
from cluster_gui.data.fingerprints import fingerprints_of
from cluster_gui.data.settings import Preparation

_MOST_KEPT = 8
_PATIENCE_SECONDS = 0.05


@dataclass(frozen=True)
class Recipe:
    """All that decides an embedding, beside the points."""

    method: str
    dimensions: int
    distance: Distance | None  # None is the usual one for the data.


@dataclass(frozen=True, eq=False)
class Embedded:
    method: str
    distance: Distance
    places: Floats  # For each of the dataset's points.
    settled: bool = True

    @property
    def description(self) -> Text:
        embedding = EMBEDDINGS[self.method]()
        settings = [(Text("Distance"), self.distance.name)]
        settings += [(each.label, getattr(embedding, name)) for name, each in embedding.parameters().items()]
        listed = [Text("{name}: {value}", name=name, value=value) for name, value in settings]
        return Text("{method} ({settings})", method=embedding.name, settings=listed)


@dataclass(frozen=True)
class _Source:
    """All that an embedding takes from a dataset."""

    points: bytes
    preparation: Preparation
    classes: int
    usual_distance: str

    @classmethod
    def of(cls, data: Dataset) -> Self:
        classes = 0 if data.classes is None else zlib.crc32(data.classes.tobytes())
        return cls(
            fingerprints_of(data).digest, replace(data.preparation, row_order=0), classes, data.usual_distance
        )

    def distance(self, recipe: Recipe) -> Distance:
        return recipe.distance or find_distance(self.usual_distance)

    def key(self, recipe: Recipe) -> Hashable:
        distance = self.distance(recipe)
        return self if distance.needs_classes else replace(self, classes=0), replace(
            recipe, distance=distance
        )


class Atlas:
    """Embeddings are found by the points' values, so they outlast any change that leaves those alone."""

    def __init__(self) -> None:
        self._sources: WeakKeyDictionary[Table, dict[Preparation, _Source]] = WeakKeyDictionary()
        self._kept: dict[Hashable, Embedded] = {}  # Oldest first. Replaced whole, for other threads' sake.
        self._drafts: dict[Hashable, Embedded] = {}
        self._working = threading.Lock()

    def glimpse(self, table: Table, preparation: Preparation, recipe: Recipe) -> Embedded | None:
        """The embedding as far as it has come. It returns at once, on any thread."""
        if (source := self._sources.get(table, {}).get(preparation)) is None:
            return None
        draft = self._drafts.get(source.key(recipe))  # First, as it goes only once the final one is kept.
        return self._kept.get(source.key(recipe), draft)

    def embed(self, data: Dataset, recipe: Recipe) -> Embedded:
        """The finished embedding. For workers; one that finds another at work waits for it."""
        source = self._source(data)
        key, distance = source.key(recipe), source.distance(recipe)
        if known := self._kept.get(key):
            return known

        def watch(places: Floats) -> None:
            self._drafts[key] = Embedded(recipe.method, distance, places, settled=False)

        with self._turn():
            if key not in self._kept:
                geometry, embedding = data.under(distance).geometry, EMBEDDINGS[recipe.method]()
                self.keep(data, recipe, embedding.places(geometry, recipe.dimensions, watch=watch))
            return self._kept[key]

    def keep(self, data: Dataset, recipe: Recipe, places: Floats) -> None:
        source, latest = self._source(data), list(self._kept.items())[1 - _MOST_KEPT :]
        self._kept = dict(latest) | {
            source.key(recipe): Embedded(recipe.method, source.distance(recipe), places)
        }

    def _source(self, data: Dataset) -> _Source:
        known = self._sources.setdefault(data.table, {})
        if data.preparation not in known:
            known[data.preparation] = _Source.of(data)
        return known[data.preparation]

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while not self._working.acquire(timeout=_PATIENCE_SECONDS):
            checkpoint()
        try:
            yield
        finally:
            self._drafts.clear()
            self._working.release()
