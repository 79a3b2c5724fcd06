"""Choosing a few of each sense's sampled occurrences: near its centre, and far from each other."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.anchors import lists_of
from wsi_assets.senses.evidence import Evidence, Floats, Ints
from wsi_assets.senses.inventory import CANDIDATES, EXAMPLES
from wsi_assets.senses.nodes import Slots, empty_slots, numbered
from wsi_assets.senses.similarity import SUBSTITUTE_SHARE, directions, rank_weights
from wsi_assets.substitutes.sketches import DECODED

_VARIETY, _MORE_EACH_TURN = 0.2, 0.07
"""What likeness to an earlier choice costs, where likeness to the centre gains 1.

It grows because a later choice is shown only if the earlier ones read badly or alike.
"""


def typical_marks(samples: pa.Table, own: Ints, senses: int) -> pa.ListArray:
    """For each sense, the marks of its candidates, best first. `own` is each row's sense, or -1.

    A sense with no more occurrences than are shown needs none.
    """
    evidence, order = Evidence.of(samples), np.argsort(own, kind="stable")
    bounds = np.searchsorted(own[order], np.arange(senses + 1))
    sources, slots = samples["source"].to_numpy().copy(), empty_slots(evidence.substitutes)
    chosen = _chosen(evidence, sources, order, bounds, slots, DECODED)
    return lists_of(samples["mark"].to_numpy()[chosen[chosen >= 0]], (chosen >= 0).sum(1))


@compiled
def _chosen(
    samples: Evidence, sources: Ints, order: Ints, bounds: Ints, slots: Slots, decoded: Floats
) -> Ints:
    """(senses, CANDIDATES) rows, or -1, by maximal marginal relevance."""
    chosen = np.full((len(bounds) - 1, CANDIDATES), -1, np.int64)
    for sense in range(len(chosen)):
        rows = order[bounds[sense] : bounds[sense + 1]]
        if len(rows) <= EXAMPLES:
            continue
        nodes, ids, _ = numbered(samples.substitutes[rows], slots)
        points = directions(samples.sketches[rows], decoded)
        fit = _likeness(points, nodes, len(ids), 0, len(rows))
        nearest = np.zeros(len(rows), np.float32)
        for turn in range(min(CANDIDATES, len(rows))):
            best, cost = 0, _VARIETY + _MORE_EACH_TURN * turn
            for row in range(len(rows)):
                if fit[row] - cost * nearest[row] > fit[best] - cost * nearest[best]:
                    best = row
            chosen[sense, turn] = rows[best]
            alike = _likeness(points, nodes, len(ids), best, best + 1)
            for row in range(len(rows)):
                # Another use in the same document counts as a copy.
                copies = sources[rows[row]] == sources[rows[best]]
                nearest[row] = max(nearest[row], alike[best if copies else row])
            fit[best] = -np.inf
    return chosen


@compiled
def _likeness(
    points: Floats, nodes: NDArray[np.int32], count: int, start: int, stop: int
) -> Floats:
    """Each occurrence's mean similarity to those from `start` to `stop`."""
    ranks, width = rank_weights(nodes.shape[1]), points.shape[1]
    centre, bag = np.zeros(width, np.float32), np.zeros(count, np.float32)
    for row in range(start, stop):
        for i in range(width):
            centre[i] += points[row, i]
        for rank in range(len(ranks)):
            bag[nodes[row, rank]] += ranks[rank]
    likeness = np.empty(len(nodes), np.float32)
    for row in range(len(nodes)):
        cosine, overlap = np.float32(0), np.float32(0)
        for i in range(width):
            cosine += centre[i] * points[row, i]
        for rank in range(len(ranks)):
            overlap += ranks[rank] * bag[nodes[row, rank]]
        likeness[row] = (cosine + SUBSTITUTE_SHARE * (overlap - cosine)) / (stop - start)
    return likeness
