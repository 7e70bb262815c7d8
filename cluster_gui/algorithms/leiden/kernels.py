"""The three phases of a round of Leiden. A `price` is the resolution over the graph's total degree."""

from typing import NamedTuple

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints
from cluster_gui.kernels.jit import inline_kernel, kernel
from cluster_gui.methods.shared_neighbors import Network

_LEAST_GAIN = 1e-12  # Of a node's degree. Less is rounding, which could move a node to and fro forever.


@inline_kernel
def _tally(graph: Network, node: int, groups: Ints, pulls: Floats, touched: Ints, count: int) -> int:
    """Add the node's links to `pulls` by group. The first `count` of `touched` are the groups with any."""
    for link in range(graph.starts[node], graph.starts[node + 1]):
        group = groups[graph.targets[link]]
        if pulls[group] == 0:
            touched[count] = group
            count += 1
        pulls[group] += graph.weights[link]
    return count


@kernel
def move_nodes(
    graph: Network, nodes: Ints, communities: Ints, totals: Floats, price: float, stale: Flags
) -> int:
    """Give each node its best community, and say how many moved. Neighbors left behind become `stale`.

    `totals` has each community's degree. It has room for twice the nodes: node i may go alone to n + i.
    """
    pulls, touched, moved = np.zeros(len(totals)), np.empty(len(totals), np.int64), 0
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
            for link in range(graph.starts[node], graph.starts[node + 1]):
                if communities[graph.targets[link]] != best:
                    stale[graph.targets[link]] = True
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
    pulls, touched = np.zeros(len(communities)), np.empty(len(communities), np.int64)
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
def links_between(graph: Network, parts: Ints, by_part: Ints, count: int) -> tuple[Ints, Ints, Floats]:
    """The compressed rows of the graph whose nodes are the parts. `by_part` sorts the nodes by their part."""
    starts = np.zeros(count + 1, np.int64)
    targets, weights = np.empty(len(graph.targets), np.int64), np.empty(len(graph.targets))
    pulls, touched = np.zeros(count), np.empty(count, np.int64)
    place = written = 0
    for part in range(count):
        found = 0
        while place < len(by_part) and parts[by_part[place]] == part:
            found = _tally(graph, by_part[place], parts, pulls, touched, found)
            place += 1
        for each in range(found):
            other = touched[each]
            if other != part:
                targets[written], weights[written] = other, pulls[other]
                written += 1
            pulls[other] = 0
        starts[part + 1] = written
    return starts, targets[:written], weights[:written]
