"""The three phases of a round of Leiden. A `price` is the resolution over the graph's total degree."""

from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.methods.shared_neighbors import Network, links_of

_LEAST_GAIN = 1e-12  # Of a node's degree. Less is rounding, which could move a node to and fro forever.


@inline_kernel
def _tally(graph: Network, node: int, groups: Ints, pulls: Floats, touched: Ints, count: int) -> int:
    """Add the node's links to `pulls` by group. The first `count` of `touched` are the groups with any."""
    for link in links_of(graph, node):
        group = np.uint64(groups[graph.targets[link]])
        touched[np.uint64(count)] = group  # Without a branch, which could not be predicted.
        count += 0 if pulls[group] else 1
        pulls[group] += graph.weights[link]
    return count


@kernel
def move_nodes(
    graph: Network, nodes: Ints, communities: Ints, totals: Floats, price: float, stale: Flags
) -> int:
    """Give each node its best community, and say how many moved. Neighbors left behind become `stale`.

    `totals` has each community's degree. It has room for twice the nodes: node i may go alone to n + i.
    """
    pulls, touched, moved = np.zeros(len(totals)), np.empty(len(totals) + 1, np.int64), 0
    for node in nodes:
        stale[node] = False
        own, degree = communities[node], graph.degrees[node]
        count = _tally(graph, node, communities, pulls, touched, 0)
        totals[own] -= degree
        best, most = own, pulls[own] - price * degree * totals[own] + _LEAST_GAIN * degree
        alone = len(communities) + node
        if most < 0 and totals[alone] < _LEAST_GAIN:
            best, most = alone, 0.0
        for place in range(count):
            other = touched[place]
            gain = pulls[other] - price * degree * totals[other]
            if gain > most:
                best, most = other, gain
            pulls[other] = 0
        totals[best] += degree
        if best != own:
            communities[node] = best
            moved += 1
            for link in links_of(graph, node):
                stale[graph.targets[link]] |= communities[graph.targets[link]] != best
    return moved


class Parts(NamedTuple):
    """A refinement of the communities. A part is named by the node that it grew from."""

    of_node: Ints
    degrees: Floats
    inward: Floats  # To the rest of its community.
    grown: Flags


@kernel
def refine(
    graph: Network, nodes: Ints, communities: Ints, totals: Floats, price: float, parts: Parts
) -> None:
    """Each node that is still alone joins the best part that it is linked to within its community.

    Both must be well connected: tied to the rest of the community at least as strongly as by chance.
    """
    pulls, touched = np.zeros(len(communities)), np.empty(len(communities) + 1, np.int64)
    for node in nodes:
        degree, total = graph.degrees[node], totals[communities[node]]
        if parts.grown[node] or parts.inward[node] < price * degree * (total - degree):
            continue
        best, most, pull = node, 0.0, 0.0
        for place in range(_tally(graph, node, parts.of_node, pulls, touched, 0)):
            part = touched[place]
            gain = pulls[part] - price * degree * parts.degrees[part]
            is_tied = parts.inward[part] >= price * parts.degrees[part] * (total - parts.degrees[part])
            if gain > most and is_tied and communities[part] == communities[node]:
                best, most, pull = part, gain, pulls[part]
            pulls[part] = 0
        if best != node:
            parts.of_node[node] = best
            parts.degrees[best] += degree
            parts.inward[best] += parts.inward[node] - 2 * pull
            parts.grown[best] = True


@kernel
def link_parts(graph: Network, parts: Ints, members: Ints, shrunk: Network) -> None:
    """Go on filling `shrunk`, whose nodes are the parts. `members` are the next few parts', in turn."""
    pulls, touched = np.zeros(len(shrunk.degrees)), np.empty(len(shrunk.degrees) + 1, np.int64)
    found = 0
    for place, node in enumerate(members):
        part, found = parts[node], _tally(graph, node, parts, pulls, touched, found)
        if place + 1 < len(members) and parts[members[place + 1]] == part:
            continue
        written = shrunk.starts[part]
        for other in touched[:found]:
            if other != part:
                shrunk.targets[written], shrunk.weights[written] = other, pulls[other]
                written += 1
            pulls[other] = 0
        shrunk.starts[part + 1], found = written, 0


@kernel
def sorted_by_part(parts: Ints, starts: Ints) -> Ints:
    """The nodes. `starts` has the place of each part's first."""
    nodes, ends = np.empty_like(parts), starts.copy()
    for node, part in enumerate(parts):
        nodes[ends[part]] = node
        ends[part] += 1
    return nodes
