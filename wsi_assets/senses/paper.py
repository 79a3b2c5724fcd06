"""The method of Eyal et al. (2022): Louvain communities of substitutes, and Jaccard tagging."""

from collections.abc import Sequence

import numpy as np

from wsi_assets.senses.evidence import Evidence, Sense, Tags

REPRESENTATIVES = 100


def induce(sample: Evidence, seed: int) -> list[Sense]:
    """Each community is a sense, represented by its nodes of highest weighted degree."""
    from wsi_assets.senses.graph import cooccurrence_graph

    graph, ids, weights = cooccurrence_graph(sample.substitutes, seed)
    community = np.array(graph.community_multilevel(weights=weights).membership)
    by_degree = np.argsort(-np.array(graph.strength(weights=weights)), kind="stable")
    return [
        Sense(ids[by_degree[community[by_degree] == each][:REPRESENTATIVES]])
        for each in range(community.max() + 1)
    ]


def assign(senses: Sequence[Sense], occurrences: Evidence) -> Tags:
    """The sense whose representatives have the highest Jaccard similarity with the substitutes.

    Ties go to the earlier sense. Confidence is the winner's share of the summed similarities.
    """
    rows, k = occurrences.substitutes.shape
    sizes = np.array([len(sense.representatives) for sense in senses])
    ids = np.concatenate([sense.representatives for sense in senses])
    # Communities do not overlap, so one table gives each substitute's sense. The last is "none".
    owner = np.full(ids.max() + 2, len(senses), np.int16)
    owner[ids] = np.repeat(np.arange(len(senses)), sizes)
    cells = owner.take(occurrences.substitutes, mode="clip").T.astype(np.intp) * rows
    cells += np.arange(rows)
    shared = np.bincount(cells.ravel(), minlength=rows * (len(senses) + 1)).reshape(-1, rows)[:-1]
    similarity = shared / (k + sizes[:, None] - shared)
    return Tags(similarity.argmax(0), similarity / np.maximum(similarity.sum(0), 1e-9))
