"""Louvain's communities (Blondel et al., 2008) of a lemma's substitutes.

These graphs are small and there are millions, so handing one to a graph library takes longer than
the search itself.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.nodes import renumber

Nodes = NDArray[np.int32]


class Graph(NamedTuple):
    """Node `n` has the edges from `bounds[n]` to `bounds[n + 1]`. Each is held at both ends."""

    bounds: Nodes
    neighbours: Nodes
    weights: Nodes


@compiled
def cooccurrence_graph(nodes: Nodes, counts: Nodes) -> Graph:
    """Link the nodes of each row. An edge's weight counts the rows that hold both ends."""
    k = nodes.shape[1]
    bounds = np.zeros(len(counts) + 1, np.int32)
    for node in range(1, len(counts)):
        bounds[node + 1] = bounds[node] + counts[node - 1] * (k - 1)
    neighbours = np.empty(nodes.size * (k - 1), np.int32)
    for row in range(len(nodes)):
        for one in range(k):
            end = bounds[nodes[row, one] + 1]
            for other in range(k):
                if other != one:
                    neighbours[end] = nodes[row, other]
                    end += 1
            bounds[nodes[row, one] + 1] = end
    parallel = Graph(bounds, neighbours, np.ones(len(neighbours), np.int32))
    return _collapsed(parallel, _each_alone(len(counts)), len(counts))


@compiled
def communities(graph: Graph) -> tuple[Nodes, int]:
    """Each node's community, and how many there are."""
    membership = _each_alone(len(graph.bounds) - 1)
    while True:
        community = _moved(graph)
        count = renumber(community)
        if count == len(community):
            return membership, count
        for node in range(len(membership)):
            membership[node] = community[membership[node]]
        graph = _collapsed(graph, community, count)


@compiled
def _each_alone(count: int) -> Nodes:
    community = np.empty(count, np.int32)
    for node in range(count):
        community[node] = node
    return community


@compiled
def _moved(graph: Graph) -> Nodes:
    """Move nodes to the neighbouring community that gains most modularity, until none does."""
    bounds, neighbours, weights = graph
    count, total = len(bounds) - 1, 0
    community, degrees = _each_alone(count), np.zeros(count, np.int64)
    for node in range(count):
        for edge in range(bounds[node], bounds[node + 1]):
            degrees[node] += weights[edge]
        total += degrees[node]
    totals, links, near = degrees.copy(), np.zeros(count, np.int64), np.empty(count + 1, np.int32)
    moving = True
    while moving:
        moving = False
        for node in range(count):
            seen = 0
            for edge in range(bounds[node], bounds[node + 1]):
                if neighbours[edge] != node:
                    near[seen] = other = community[neighbours[edge]]
                    seen += links[other] == 0
                    links[other] += weights[edge]
            best = own = community[node]
            totals[own] -= degrees[node]
            most = links[own] * total - totals[own] * degrees[node]
            for place in range(seen):
                other = near[place]
                gain = links[other] * total - totals[other] * degrees[node]
                links[other] = 0
                if gain > most:
                    best, most = other, gain
            community[node] = best
            totals[best] += degrees[node]
            moving |= best != own
    return community


@compiled
def _collapsed(graph: Graph, community: Nodes, count: int) -> Graph:
    """The graph with a node for each community, and one edge for each linked pair."""
    first, following = np.full(count, -1, np.int32), np.empty(len(community), np.int32)
    for node in range(len(community)):
        following[node], first[community[node]] = first[community[node]], node
    bounds, latest = np.zeros(count + 1, np.int32), np.full(count, -1, np.int32)
    neighbours, weights = np.empty_like(graph.neighbours), np.zeros_like(graph.weights)
    for own in range(count):
        node, end = first[own], bounds[own]
        while node >= 0:
            for edge in range(graph.bounds[node], graph.bounds[node + 1]):
                other = community[graph.neighbours[edge]]
                if latest[other] < bounds[own]:
                    latest[other], neighbours[end] = end, other
                    end += 1
                weights[latest[other]] += graph.weights[edge]
            node = following[node]
        bounds[own + 1] = end
    return Graph(bounds, neighbours[: bounds[count]], weights[: bounds[count]])
