"""Numbering the substitutes of one lemma from 0, so that small arrays can be indexed by them."""

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled

Slots = NDArray[np.int32]


def empty_slots(ids: NDArray[np.uint32]) -> Slots:
    """Scratch space for `numbered`, with a -1 for each substitute id."""
    return np.full(int(ids.max(initial=0)) + 1, -1, np.int32)


@compiled
def numbered(
    substitutes: NDArray[np.uint32], slots: Slots
) -> tuple[NDArray[np.int32], NDArray[np.uint32], NDArray[np.int32]]:
    """Each substitute's node; and each node's id and count. Better ranks get lower numbers."""
    nodes = np.empty(substitutes.shape, np.int32)
    ids, counts = np.empty(nodes.size, np.uint32), np.zeros(nodes.size, np.int32)
    found = 0
    for rank in range(substitutes.shape[1]):
        for row in range(len(nodes)):
            substitute = substitutes[row, rank]
            if slots[substitute] < 0:
                slots[substitute], ids[found] = found, substitute
                found += 1
            nodes[row, rank] = slots[substitute]
            counts[slots[substitute]] += 1
    for node in range(found):
        slots[ids[node]] = -1
    return nodes, ids[:found], counts[:found]


@compiled
def renumber(labels: NDArray[np.int32]) -> int:
    """Number the labels, each below `len(labels)`, in order of appearance. Returns how many."""
    new, found = np.full(len(labels), -1, np.int32), 0
    for place in range(len(labels)):
        if new[labels[place]] < 0:
            new[labels[place]] = found
            found += 1
        labels[place] = new[labels[place]]
    return found


@compiled
def heaviest(weights: NDArray[np.float32], most: int) -> NDArray[np.int32]:
    """The places of up to `most` positive weights, heaviest first. Ties go to the earlier."""
    best, held = np.empty(most + 1, np.int32), 0
    for place in range(len(weights)):
        if weights[place] > 0:
            rank = held
            while rank and weights[best[rank - 1]] < weights[place]:
                best[rank] = best[rank - 1]
                rank -= 1
            best[rank] = place
            held = min(held + 1, most)
    return best[:held]
