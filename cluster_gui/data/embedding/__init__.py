"""The ways to picture a geometry in a few dimensions, each declared once."""

from dataclasses import fields
from typing import Any

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.core.errors import UserError
from cluster_gui.core.text import Text, tr
from cluster_gui.data.components import principal_components
from cluster_gui.data.embedding.method import Embedding, Watcher
from cluster_gui.data.embedding.tsne import Tsne
from cluster_gui.data.embedding.umap import Umap
from cluster_gui.data.geometry import Geometry


class PrincipalComponents(Embedding):
    name = Text("Principal components")

    def places(
        self, geometry: Geometry, dimensions: int, seed: int = 0, watch: Watcher | None = None
    ) -> Floats:
        scores = principal_components(geometry.points, dimensions).scores(geometry.points)
        return np.pad(scores, ((0, 0), (0, dimensions - scores.shape[1])))


EMBEDDINGS: dict[str, type[Embedding]] = {"pca": PrincipalComponents, "tsne": Tsne, "umap": Umap}


def find_embedding(method: str, **settings: Any) -> Embedding:
    if method not in EMBEDDINGS:
        raise UserError(
            tr("There is no embedding “{name}”. Choose from: {names}.", name=method, names=list(EMBEDDINGS))
        )
    declared = {each.name: each.metadata["parameter"] for each in fields(EMBEDDINGS[method])}
    for name in settings.keys() - declared.keys():
        raise UserError(tr("{method} has no setting “{name}”.", method=EMBEDDINGS[method].name, name=name))
    return EMBEDDINGS[method](**{name: declared[name].coerce(name, settings[name]) for name in settings})
