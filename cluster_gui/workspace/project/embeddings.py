"""Finished embeddings in a project file."""

from cluster_gui.core.arrays import Floats
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.embedding.atlas import Recipe
from cluster_gui.data.projection import PLOTTED_EMBEDDINGS
from cluster_gui.methods.model import Extent, Size
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.project.archive import Reader, Writer
from cluster_gui.workspace.project.arrays import Arrays
from cluster_gui.workspace.project.nodes import Json, Node


def dump_embeddings(document: Document, writer: Writer) -> list[Json]:
    """Those of the document's points, under its distance."""
    recipes = [
        Recipe(method, dimensions, document.chosen_distance)
        for method in PLOTTED_EMBEDDINGS
        for dimensions in (2, 3)
    ]
    finished = [each for each in map(document.glimpse, recipes) if each and each.settled]
    return [{"method": each.method, "places": writer.add(each.places)} for each in finished]


def load_embedding(node: Node, reader: Reader, document: Document, data: Dataset) -> None:
    """Put it into the document's atlas."""
    arrays = Arrays(reader, {Size.POINTS: len(data)})
    places = arrays.get(node["places"], Floats, Extent(Size.POINTS, Size.ITEMS))
    node["places"].require(places.shape[1] in (2, 3))
    recipe = Recipe(node["method"].one_of(PLOTTED_EMBEDDINGS), places.shape[1], document.chosen_distance)
    document.atlas.keep(data, recipe, places)
