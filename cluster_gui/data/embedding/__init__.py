"""The ways to picture a geometry in a few dimensions, each declared once."""

from typing import Any

from cluster_gui.core.errors import UserError
from cluster_gui.core.text import tr
from cluster_gui.data.embedding.method import Embedding
from cluster_gui.data.embedding.scaling import Mds, PrincipalComponents
from cluster_gui.data.embedding.tsne import Tsne
from cluster_gui.data.embedding.umap import Umap

EMBEDDINGS: dict[str, type[Embedding]] = {"pca": PrincipalComponents, "mds": Mds, "tsne": Tsne, "umap": Umap}


def find_embedding(method: str, **settings: Any) -> Embedding:
    if method not in EMBEDDINGS:
        raise UserError(
            tr("There is no embedding “{name}”. Choose from: {names}.", name=method, names=list(EMBEDDINGS))
        )
    declared = EMBEDDINGS[method].parameters()
    for name in settings.keys() - declared.keys():
        raise UserError(tr("{method} has no setting “{name}”.", method=EMBEDDINGS[method].name, name=name))
    return EMBEDDINGS[method](**{name: declared[name].coerce(name, settings[name]) for name in settings})
