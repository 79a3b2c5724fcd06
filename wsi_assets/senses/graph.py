"""The graph of one lemma's substitutes."""

import random

import igraph
import numpy as np
from numpy.typing import NDArray


def cooccurrence_graph(
    substitutes: NDArray[np.uint32], seed: int
) -> tuple[igraph.Graph, NDArray[np.uint32], list[int]]:
    """Link substitutes that were proposed for the same occurrence.

    `substitutes` is (occurrences, k). Returns the graph, each node's substitute id, and each
    edge's weight, which counts the occurrences that hold both ends. igraph's one random number
    generator is seeded for the search that follows.
    """
    ids, nodes = np.unique(substitutes, return_inverse=True)
    nodes = np.sort(nodes.reshape(substitutes.shape), axis=1)
    left, right = np.triu_indices(nodes.shape[1], 1)
    pairs, weights = np.unique(nodes[:, left] * len(ids) + nodes[:, right], return_counts=True)
    edges = zip((pairs // len(ids)).tolist(), (pairs % len(ids)).tolist(), strict=True)
    igraph.set_random_number_generator(random.Random(seed))
    return igraph.Graph(len(ids), list(edges)), ids, weights.tolist()
