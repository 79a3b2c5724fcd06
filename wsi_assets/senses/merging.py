"""The merge test, which decides when two groups of occurrences are one sense.

`docs/method.md` gives the reasoning, and `docs/evaluation.md` what the constants were tuned on.
"""

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Floats, Ints
from wsi_assets.senses.nodes import renumber
from wsi_assets.senses.profiles import bags_of
from wsi_assets.senses.similarity import Scale

Groups = NDArray[np.int32]

REACH = 0.52
"""Groups merge if they are closer than this share of the model's usual distance."""
SMALLEST_SHARE = 0.005
"""Of the sample. A smaller group joins its nearest neighbour, however far that is."""
NAME_STRETCH = 1.0
"""The share that is added to the distance between a name and a lower-case word."""

# The reach grows wherever a difference is less likely to be one of meaning.
FOR_TIGHTNESS = 0.4
USUAL_TIGHTNESS = 0.68
FOR_FEW_SOURCES = 0.12
FOR_RARITY = 0.09
RARE_SHARE = 0.05
FOR_NAMES = 0.3
FOR_SHARED_SUBSTITUTES = 0.5
USUAL_OVERLAP = 0.5
FOR_SMALL_SAMPLE = 0.012
FOR_LARGE_SAMPLE = 0.07
MIDDLING_SAMPLE = 100
FULL_SAMPLE = 1000


@compiled
def merge(
    cosines: Floats,
    nodes: NDArray[np.int32],
    case: NDArray[np.int8],
    sources: Ints,
    groups: Groups,
    scale: Scale,
) -> int:
    """Merge the closest two groups while they are in reach, and fold in any that are too small.

    `groups` is changed in place. Returns how many are left.
    """
    count = renumber(groups)
    sums = _sums_beyond_topic(cosines, sources, groups, count, scale)
    sizes, cases, founders = np.zeros(count), np.zeros(count), np.zeros(count)
    seen_in = np.zeros((count, len(groups)), np.uint8)
    for row in range(len(groups)):
        sizes[groups[row]] += 1
        cases[groups[row]] += case[row]
        # Opening a sentence changes a word's states but not its meaning, so it founds no sense.
        founders[groups[row]] += case[row] != 0
        seen_in[groups[row], sources[row]] = 1
    bags, shared = bags_of(nodes, groups), np.empty((count, count))
    for one in range(count):
        for other in range(count):
            shared[one, other] = (bags[one] @ bags[other]) * sizes[one] * sizes[other]

    for _ in range(count - 1):
        slack = _slack(sums, shared, sizes, cases, seen_in, scale)
        kept = gone = weakest = 0
        for one in range(count):
            if sizes[one] and (not sizes[weakest] or founders[one] < founders[weakest]):
                weakest = one
            for other in range(one):
                if slack[one, other] > slack[kept, gone]:
                    kept, gone = one, other
        if slack[kept, gone] < 0:
            if founders[weakest] >= SMALLEST_SHARE * len(groups):
                break
            kept = gone = weakest
            for other in range(count):
                kept = other if slack[gone, other] > slack[gone, kept] else kept
        for pairs in (sums, shared):
            for other in range(count):
                pairs[kept, other] += pairs[gone, other]
            for other in range(count):
                pairs[other, kept] += pairs[other, gone]
        for totals in (sizes, cases, founders):
            totals[kept] += totals[gone]
        sizes[gone] = 0
        for row in range(len(groups)):
            seen_in[kept, row] |= seen_in[gone, row]
            groups[row] = kept if groups[row] == gone else groups[row]
    return renumber(groups)


@compiled
def _sums_beyond_topic(
    cosines: Floats, sources: Ints, groups: Groups, count: int, scale: Scale
) -> NDArray[np.float64]:
    """The summed similarities between each two groups, of pairs of different occurrences."""
    # Uses in one document are also alike for its topic, which would give each document a sense.
    discount = np.float32(scale.any_sense / scale.same_sense)
    totals, sums = np.zeros((count, len(groups)), np.float32), np.zeros((count, count))
    for row in range(len(groups)):
        total, alike, source = totals[groups[row]], cosines[row], sources[row]
        for i in range(len(groups)):
            total[i] += alike[i] * (discount if sources[i] == source else np.float32(1))
        total[row] -= discount
    for group in range(count):
        for row in range(len(groups)):
            sums[group, groups[row]] += totals[group, row]
    return sums


@compiled
def _slack(
    sums: NDArray[np.float64],
    shared: NDArray[np.float64],
    sizes: NDArray[np.float64],
    cases: NDArray[np.float64],
    seen_in: NDArray[np.uint8],
    scale: Scale,
) -> NDArray[np.float64]:
    """For each two groups: how far apart they can lie and be one sense, less how far they do."""
    count, sample = seen_in.shape
    roots, doubts, common_share = np.zeros(count), np.zeros(count), 1.0
    for group in range(count):
        size = sizes[group]
        if size:
            within = sums[group, group] / (size * (size - 1)) if size > 1 else scale.any_sense
            roots[group], sources = np.sqrt(max(within, 0.05)), 0
            for source in range(sample):
                sources += seen_in[group, source]
            rarity = max(0.0, np.log(RARE_SHARE * sample / size))
            doubts[group] = FOR_FEW_SOURCES / sources + FOR_RARITY * rarity
            common_share -= max(0.0, cases[group]) / sample
    growth = np.log(min(sample, FULL_SAMPLE) / MIDDLING_SAMPLE)
    usual_distance = 1 - scale.any_sense / scale.same_sense
    reach = REACH * usual_distance + max(FOR_LARGE_SAMPLE * growth, -FOR_SMALL_SAMPLE * growth)

    slack = np.full((count, count), -np.inf)
    for one in range(count):
        for other in range(one):
            if sizes[one] > 0 and sizes[other] > 0:
                # The mean similarity between two groups, over that within them, estimates the
                # cosine of their true centres. That of their sample means would grow with size.
                tightness = roots[one] * roots[other]
                cosine = sums[one, other] / (sizes[one] * sizes[other] * tightness)
                mine, theirs = cases[one] / sizes[one], cases[other] / sizes[other]
                overlap = shared[one, other] / np.sqrt(shared[one, one] * shared[other, other])
                # A capital alone moves a cased model's states, as in "the Labour Party".
                clash = max(0.0, -mine * theirs)
                cosine /= 1 - clash * (1 - scale.other_case / scale.same_sense)
                names = max(0.0, mine) * max(0.0, theirs) * common_share
                names *= min(1.0, RARE_SHARE * sample / min(sizes[one], sizes[other]))
                slack[one, other] = slack[other, one] = (
                    reach
                    + FOR_TIGHTNESS * (tightness - USUAL_TIGHTNESS * scale.same_sense)
                    + FOR_SHARED_SUBSTITUTES * max(0.0, overlap - USUAL_OVERLAP)
                    + max(doubts[one], doubts[other])
                    + FOR_NAMES * names
                    - (1 - cosine) * (1 + NAME_STRETCH * clash)
                )
    return slack
