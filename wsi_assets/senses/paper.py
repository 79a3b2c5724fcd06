"""The method of Eyal et al. (2022): Louvain communities of substitutes, and Jaccard tagging."""

import numpy as np

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Evidence, Ints, Senses, Tags
from wsi_assets.senses.louvain import communities, cooccurrence_graph
from wsi_assets.senses.nodes import Slots, heaviest, numbered

REPRESENTATIVES = 100


@compiled
def induce(samples: Evidence, rows: Ints, fewest: int, slots: Slots) -> Senses:
    """Each community is a sense, represented by its nodes of highest weighted degree.

    Lemma `i` has the occurrences from `rows[i]` to `rows[i + 1]`. With under `fewest`, it gets one
    sense.
    """
    first, bounds = np.zeros(len(rows), np.int64), np.zeros(samples.substitutes.size + 1, np.int64)
    representatives = np.empty(samples.substitutes.size, np.uint32)
    sense = 0
    for lemma in range(len(rows) - 1):
        nodes, ids, counts = numbered(samples.substitutes[rows[lemma] : rows[lemma + 1]], slots)
        community, count, most = np.zeros(len(ids), np.int32), 1, nodes.shape[1]
        if len(nodes) >= fewest:
            community, count = communities(cooccurrence_graph(nodes, counts))
            most = REPRESENTATIVES
        degrees = np.empty(len(ids), np.float32)
        for own in range(count):
            for node in range(len(ids)):  # Each occurrence adds the same to a node's degree.
                degrees[node] = counts[node] * (community[node] == own)
            best = heaviest(degrees, most)
            for rank in range(len(best)):
                representatives[bounds[sense] + rank] = ids[best[rank]]
            bounds[sense + 1] = bounds[sense] + len(best)
            sense += 1
        first[lemma + 1] = sense
    no_profiles = np.zeros(sense + 1, np.int64), np.empty(0, np.uint8)
    return Senses(first, bounds[: sense + 1], representatives[: bounds[sense]], *no_profiles)


@compiled
def assign(senses: Senses, occurrences: Evidence, runs: Ints, slots: Slots, tags: Tags) -> None:
    """The sense whose representatives have the highest Jaccard similarity with the substitutes.

    Ties go to the earlier sense. Confidence is the winner's share of the summed similarities.
    """
    substitutes, k = occurrences.substitutes, occurrences.substitutes.shape[1]
    for run in range(len(runs)):
        start, stop, lemma = runs[run, 0], runs[run, 1], runs[run, 2]
        bounds = senses.bounds[senses.first[lemma] : senses.first[lemma + 1] + 1]
        count = len(bounds) - 1
        # Communities do not overlap, so one table gives each substitute's sense.
        for sense in range(count):
            for place in range(bounds[sense], bounds[sense + 1]):
                if senses.representatives[place] < len(slots):
                    slots[senses.representatives[place]] = sense
        shared = np.zeros(count + 1, np.int32)  # The last is for substitutes of no sense.
        similarity = np.empty(count, np.float32)
        for row in range(start, stop):
            for rank in range(k):
                shared[slots[substitutes[row, rank]]] += 1
            best, total = 0, np.float32(1e-9)
            for sense in range(count):
                union = k + bounds[sense + 1] - bounds[sense] - shared[sense]
                similarity[sense], shared[sense] = shared[sense] / union, 0
                total += similarity[sense]
                best = sense if similarity[sense] > similarity[best] else best
            tags.sense[row], tags.confidence[row] = best, similarity[best] / total
            for sense in range(min(count, tags.weights.shape[1])):
                tags.weights[row, sense] = similarity[sense] / total
        for place in range(bounds[0], bounds[count]):
            if senses.representatives[place] < len(slots):
                slots[senses.representatives[place]] = -1
