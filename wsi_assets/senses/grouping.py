"""Grouping a lemma's sample into senses: cut it too fine, then merge what means the same."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from wsi_assets.senses.evidence import Evidence
from wsi_assets.senses.merging import Groups, membership, merged, renumbered
from wsi_assets.senses.profiles import PRIOR
from wsi_assets.senses.similarity import Floats, Scale, case_agreement, similarities

OCCURRENCES_PER_SEED = 5
MOST_SEEDS = 24


def group(sample: Evidence, sources: NDArray[np.integer], scale: Scale) -> Groups:
    """Each occurrence's group, numbered from 0."""
    cosines, case = similarities(sample), sample.letter_case
    pairs = squareform(cosines * case_agreement(case, case), checks=False)
    tree = linkage(np.sqrt(np.maximum(0, 2 - 2 * pairs)), "ward")
    seeds = min(MOST_SEEDS, max(2, len(sample) // OCCURRENCES_PER_SEED))
    groups = fcluster(tree, seeds, "maxclust").astype(np.intp) - 1

    # Uses in one document are also alike for its topic, which would give each document a sense.
    sources = np.unique(sources, return_inverse=True)[1]
    discount = np.float32(scale.any_sense / scale.same_sense)
    beyond_topic = np.where(sources == sources[:, None], cosines * discount, cosines)
    np.fill_diagonal(beyond_topic, 0)
    for _ in range(2):
        groups = merged(beyond_topic, case, sources, groups, scale)
        if not groups.any():
            break
        for _ in range(2):
            groups = _reassigned(cosines, case, groups)
    return groups


def _reassigned(cosines: Floats, case: NDArray[np.int8], groups: Groups) -> Groups:
    """Move each occurrence to the group that fits it best, as tagging will."""
    members = membership(groups)
    sizes, totals = members.sum(1), members @ cosines
    fit = totals / np.sqrt((totals * members).sum(1))[:, None]
    fit *= case_agreement(members @ case / sizes, case)
    return renumbered((fit + PRIOR * np.log(sizes)[:, None]).argmax(0))
