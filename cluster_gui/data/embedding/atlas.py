"""The embeddings of one table and of its edits, kept so that none is worked out twice."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from cluster_gui.core.arrays import Floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import Table
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset, Distance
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
    distance: Distance

    @property
    def description(self) -> Text:
        embedding = EMBEDDINGS[self.method]()
        settings = [(Text("Distance"), self.distance.name)]
        settings += [(each.label, getattr(embedding, name)) for name, each in embedding.parameters().items()]
        listed = [Text("{name}: {value}", name=name, value=value) for name, value in settings]
        return Text("{method} ({settings})", method=embedding.name, settings=listed)


@dataclass(frozen=True, eq=False)
class Embedded:
    recipe: Recipe
    places: Floats  # For each of the dataset's points.
    settled: bool = True


class Atlas:
    """Embeddings are found by the points' values, so they outlast any change that leaves those alone."""

    def __init__(self) -> None:
        self._digests: WeakKeyDictionary[Table, dict[Preparation, bytes]] = WeakKeyDictionary()
        self._kept: dict[
            tuple[bytes | None, Recipe], Embedded
        ] = {}  # Oldest first. Replaced whole, for other threads' sake.
        self._drafts: dict[tuple[bytes | None, Recipe], Embedded] = {}
        self._working = threading.Lock()

    def glimpse(self, table: Table, preparation: Preparation, recipe: Recipe) -> Embedded | None:
        """The embedding as far as it has come. It returns at once, on any thread."""
        key = self._digests.get(table, {}).get(preparation), recipe
        return self._drafts.get(key) or self._kept.get(key)

    def embed(self, data: Dataset, recipe: Recipe) -> Embedded:
        """The finished embedding. For workers; one that finds another at work waits for it."""
        key = self._digest(data), recipe
        if known := self._kept.get(key):
            return known

        def watch(places: Floats) -> None:
            self._drafts[key] = Embedded(recipe, places, settled=False)

        with self._turn():
            if key not in self._kept:
                try:
                    geometry = data.under(recipe.distance).geometry
                    places = EMBEDDINGS[recipe.method]().places(geometry, recipe.dimensions, watch=watch)
                    self.keep(data, Embedded(recipe, places))
                finally:
                    self._drafts.clear()
            return self._kept[key]

    def keep(self, data: Dataset, embedded: Embedded) -> None:
        latest = list(self._kept.items())[1 - _MOST_KEPT :]
        self._kept = dict(latest) | {(self._digest(data), embedded.recipe): embedded}

    def finished(self, table: Table, preparation: Preparation) -> list[Embedded]:
        digest = self._digests.get(table, {}).get(preparation)
        return [embedded for key, embedded in self._kept.items() if key[0] == digest]

    def _digest(self, data: Dataset) -> bytes:
        digest = fingerprints_of(data).digest
        self._digests.setdefault(data.table, {})[data.preparation] = digest
        return digest

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while not self._working.acquire(timeout=_PATIENCE_SECONDS):
            checkpoint()
        try:
            yield
        finally:
            self._working.release()
