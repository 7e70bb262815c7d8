"""How the replay shows Leiden."""

from cluster_gui.algorithms.leiden.rounds import Round
from cluster_gui.core.arrays import Ints
from cluster_gui.core.marks import Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.methods.captions import GRAPH_PHASE
from cluster_gui.methods.center_scenes import list_members
from cluster_gui.methods.graph_scenes import edge_marks
from cluster_gui.methods.shared_neighbors import SharedNeighbors, modularity, owners, weight_table
from cluster_gui.methods.steps import Objective, Scene, StepTable, unread

CONNECT, MOVE, REFINE, REPEAT = range(4)


def _edges(data: Dataset, shared: SharedNeighbors, labels: Ints | None = None) -> list[Mark]:
    return edge_marks(data, shared.rows[owners(shared.graph)], shared.rows[shared.graph.targets], labels)


def graph_scene(data: Dataset, shared: SharedNeighbors, linked: int) -> Scene:
    caption = Text(
        "Each point links to its {linked} nearest. A link weighs the share of neighbors that its ends have "
        "in common; a one-way link counts half. Edges: {edges}.",
        linked=linked,
        edges=len(shared.graph.targets) // 2,
    )
    table = None
    if len(data) <= TABLE_ROWS:
        nodes = shared.rows.argsort()
        names = [data.name(row) for row in shared.rows[nodes]]
        table = StepTable(Text("Weights W"), names, names, weight_table(shared.graph)[nodes][:, nodes])
    return Scene(
        Text("Build the neighbor graph"),
        caption,
        unread(data),
        CONNECT,
        _edges(data, shared),
        table,
        phase=GRAPH_PHASE,
    )


def move_scene(data: Dataset, shared: SharedNeighbors, done: Round, resolution: float) -> Scene:
    labels = number_by_first_row(done.communities[shared.node_of_row])
    criterion = Objective(Text("Modularity"), modularity(shared.graph, done.communities, resolution))
    caption = Text(
        "Nodes move while that raises the modularity. Nodes: {nodes}. Moves: {moves}. "
        "Communities: {count}. Modularity: {modularity}.",
        nodes=done.nodes,
        moves=done.moves,
        count=int(labels.max()) + 1,
        modularity=criterion.value,
    )
    title = Text("Pass {number}: move the nodes", number=done.number_of_pass + 1)
    return Scene(
        title,
        caption,
        labels,
        MOVE,
        _edges(data, shared, labels),
        phase=Text("Pass {number}", number=done.number_of_pass + 1),
        criterion=criterion,
    )


def refine_scene(data: Dataset, shared: SharedNeighbors, done: Round) -> Scene:
    labels = number_by_first_row(done.parts[shared.node_of_row])
    caption = Text(
        "Within the communities, well connected parts grow from single nodes. "
        "Each is one node of the next graph. Parts: {count}.",
        count=int(labels.max()) + 1,
    )
    title = Text("Pass {number}: refine the communities", number=done.number_of_pass + 1)
    return Scene(title, caption, labels, REFINE, _edges(data, shared, labels))


def end_scene(data: Dataset, shared: SharedNeighbors, labels: Ints) -> Scene:
    caption = Text("Clusters: {members}.", members=list_members(data, labels, int(labels.max()) + 1))
    return Scene(Text("No more nodes join"), caption, labels, REPEAT, _edges(data, shared, labels))
