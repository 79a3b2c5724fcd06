"""Grouping a lemma's sample into senses: cut it too fine, then merge what means the same."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from wsi_assets.senses.evidence import Evidence
from wsi_assets.senses.profiles import PRIOR
from wsi_assets.senses.similarity import Floats, Scale, case_agreement, similarities

Groups = NDArray[np.intp]

OCCURRENCES_PER_SEED = 5
MOST_SEEDS = 24
SMALLEST_SHARE = 0.005
"""Of the sample. A smaller group joins its nearest neighbour, however far that is."""
MERGE_WITHIN = 0.65
"""Groups merge if they are closer than this share of the model's usual distance."""
TIGHTNESS = 0.4
USUAL_TIGHTNESS = 0.68
"""The similarity within an ordinary sense, as a share of that within one document."""
LENIENCE_WITH_SIZE = 0.012
"""Groups merge from further apart in samples far from 100: by chance, a small one shows
differences that are not there, and a large one shows finer shades of one meaning."""


def group(sample: Evidence, scale: Scale) -> Groups:
    """Each occurrence's group, numbered from 0."""
    cosines = similarities(sample)
    case = sample.letter_case
    distances = squareform(cosines * case_agreement(case, case), checks=False)
    tree = linkage(np.sqrt(np.maximum(0, 2 - 2 * distances)), "ward")
    seeds = min(MOST_SEEDS, max(2, len(sample) // OCCURRENCES_PER_SEED))
    groups = fcluster(tree, seeds, "maxclust").astype(np.intp) - 1
    for _ in range(2):
        groups = _merged(cosines, case, groups, scale)
        if not groups.any():
            break
        for _ in range(2):
            groups = _reassigned(cosines, case, groups)
    return groups


def membership(groups: Groups) -> Floats:
    """(groups, occurrences) ones and zeros."""
    return (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)


def _renumbered(groups: Groups) -> Groups:
    return (np.cumsum(np.bincount(groups) > 0) - 1)[groups]


def _merged(cosines: Floats, case: NDArray[np.int8], groups: Groups, scale: Scale) -> Groups:
    """Merge the likest two groups while they are alike, then fold in any that are too small."""
    members = membership(groups)
    sums, sizes, cases = members @ cosines @ members.T, members.sum(1), members @ case
    smallest = max(2, SMALLEST_SHARE * len(groups))
    lenience = LENIENCE_WITH_SIZE * abs(np.log(len(groups) / 100))
    owner = np.arange(len(sizes))
    alive = owner.copy()
    while len(alive) > 1:
        size = sizes[alive]
        likeness = _likeness(sums[alive][:, alive], size, cases[alive] / size, scale) + lenience
        np.fill_diagonal(likeness, -np.inf)
        first, second = divmod(likeness.argmax(), len(alive))
        if likeness[first, second] < 0:
            if size.min() >= smallest:
                break
            first = size.argmin()
            second = likeness[first].argmax()
        kept, gone = alive[first], alive[second]
        for totals in (sums, sums.T, sizes, cases):
            totals[kept] += totals[gone]
        owner[owner == gone] = kept
        alive = alive[alive != gone]
    return _renumbered(owner[groups])


def _likeness(sums: Floats, sizes: Floats, cases: Floats, scale: Scale) -> Floats:
    """For each pair of groups, a figure that is positive if they are one sense.

    The mean similarity between two groups, over that within them, estimates the cosine of their
    true centres whatever their sizes. The cosine of their sample means would grow with size.
    """
    pairs = sizes * (sizes - 1)
    within = np.where(pairs, (sums.diagonal() - sizes) / np.maximum(1, pairs), scale.any_sense)
    root = np.sqrt(np.maximum(within, 0.05))
    tightness = np.outer(root, root)
    cosine = sums / np.outer(sizes, sizes) / tightness * case_agreement(cases, cases)
    # A very tight group is usually a fixed phrase, not a meaning, so it has to lie further off.
    allowance = TIGHTNESS * (tightness - USUAL_TIGHTNESS * scale.same_sense)
    return MERGE_WITHIN * scale.usual_distance + allowance - (1 - cosine)


def _reassigned(cosines: Floats, case: NDArray[np.int8], groups: Groups) -> Groups:
    """Move each occurrence to the group that fits it best, as tagging will."""
    members = membership(groups)
    sizes, totals = members.sum(1), members @ cosines
    fit = totals / np.sqrt((totals * members).sum(1))[:, None]
    fit *= case_agreement(members @ case / sizes, case)
    return _renumbered((fit + PRIOR * np.log(sizes)[:, None]).argmax(0))
