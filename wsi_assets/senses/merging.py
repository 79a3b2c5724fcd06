"""The merge test, which decides when two groups of occurrences are one sense.

`docs/method.md` gives the reasoning, and `docs/evaluation.md` what the constants were tuned on.
"""

import numpy as np
from numpy.typing import NDArray

from wsi_assets.senses.similarity import Floats, Scale, case_agreement

Groups = NDArray[np.intp]

REACH = 0.54
"""Groups merge if they are closer than this share of the model's usual distance."""
SMALLEST_SHARE = 0.005
"""Of the sample. A smaller group joins its nearest neighbour, however far that is."""

# The reach grows wherever a difference is less likely to be one of meaning.
FOR_TIGHTNESS = 0.4
USUAL_TIGHTNESS = 0.68
FOR_FEW_SOURCES = 0.12
FOR_RARITY = 0.06
RARE_SHARE = 0.05
FOR_NAMES = 0.3
FOR_SMALL_SAMPLE = 0.012
FOR_LARGE_SAMPLE = 0.07
MIDDLING_SAMPLE = 100
FULL_SAMPLE = 1000


def membership(groups: Groups) -> Floats:
    """(groups, occurrences) ones and zeros."""
    return (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)


def renumbered(groups: Groups) -> Groups:
    return (np.cumsum(np.bincount(groups) > 0) - 1)[groups]


def merged(
    cosines: Floats, case: NDArray[np.int8], sources: Groups, groups: Groups, scale: Scale
) -> Groups:
    """Merge the closest two groups while they are in reach, and fold in any that are too small.

    `cosines` is (occurrences, occurrences), with zeros on its diagonal.
    """
    members = membership(groups)
    sums, sizes, cases = members @ cosines @ members.T, members.sum(1), members @ case
    # Opening a sentence changes a word's states but not its meaning, so such uses found no sense.
    founders = members @ (case != 0)
    seen_in = np.zeros((len(sizes), sources.max() + 1), bool)
    seen_in[groups, sources] = True

    owner = np.arange(len(sizes))
    alive = owner.copy()
    while len(alive) > 1:
        size = sizes[alive]
        mean_case = cases[alive] / size
        cosine, tightness = _centre_cosines(sums[alive][:, alive], size, scale)
        distance = 1 - cosine * case_agreement(mean_case, mean_case)
        slack = _reach(tightness, size, mean_case, seen_in[alive].sum(1), scale) - distance
        np.fill_diagonal(slack, -np.inf)
        first, second = divmod(slack.argmax(), len(alive))
        if slack[first, second] < 0:
            first = founders[alive].argmin()
            if founders[alive[first]] >= max(2, SMALLEST_SHARE * len(groups)):
                break
            second = slack[first].argmax()
        kept, gone = alive[first], alive[second]
        for totals in (sums, sums.T, sizes, cases, founders, seen_in):
            totals[kept] += totals[gone]
        owner[owner == gone] = kept
        alive = alive[alive != gone]
    return renumbered(owner[groups])


def _centre_cosines(sums: Floats, sizes: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """For each pair of groups: the cosine of their true centres, and the similarity within them.

    The mean similarity between two groups, over that within them, estimates the cosine whatever
    their sizes. The cosine of their sample means would grow with size.
    """
    pairs = sizes * (sizes - 1)
    within = np.where(pairs, sums.diagonal() / np.maximum(1, pairs), scale.any_sense)
    root = np.sqrt(np.maximum(within, 0.05))
    tightness = np.outer(root, root)
    return sums / np.outer(sizes, sizes) / tightness, tightness


def _reach(
    tightness: Floats, sizes: Floats, cases: Floats, sources: NDArray[np.integer], scale: Scale
) -> Floats:
    """How far apart each pair of groups can lie and still be one sense."""
    sample = sizes.sum()
    growth = np.log(min(sample, FULL_SAMPLE) / MIDDLING_SAMPLE)
    doubt = FOR_FEW_SOURCES / sources + FOR_RARITY * np.log(RARE_SHARE * sample / sizes).clip(0)
    names = cases.clip(0)
    common_share = 1 - names @ sizes / sample
    return (
        REACH * scale.usual_distance
        + FOR_TIGHTNESS * (tightness - USUAL_TIGHTNESS * scale.same_sense)
        + np.maximum.outer(doubt, doubt)
        + FOR_NAMES * common_share * np.outer(names, names)
        + max(FOR_LARGE_SAMPLE * growth, -FOR_SMALL_SAMPLE * growth)
    )
