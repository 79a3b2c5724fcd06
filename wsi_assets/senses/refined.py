"""The default method: groups of occurrences that are alike in hidden state and substitutes."""

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses import profiles
from wsi_assets.senses.evidence import Evidence, Floats, Ints, Senses, Tags
from wsi_assets.senses.grouping import group
from wsi_assets.senses.nodes import Slots, numbered
from wsi_assets.senses.similarity import (
    SUBSTITUTE_SHARE,
    Scale,
    case_agreement,
    directions,
    disregard_inflection,
    rank_weights,
    similarities,
)

TEMPERATURE = 0.05
"""A sense that fits this much worse than another gets 1/e of its weight."""

_ROWS_IN_CACHE = 64


@compiled
def induce(
    samples: Evidence,
    rows: Ints,
    fewest: int,
    slots: Slots,
    sources: Ints,
    lengths: NDArray[np.uint8],
    scale: Scale,
    decoded: Floats,
) -> Senses:
    """Lemma `i` has the occurrences from `rows[i]` to `rows[i + 1]`, and one sense if few.

    Those from one stretch of a document have the same number in `sources`, which counts from 0
    in each lemma.
    """
    most, width = rows[-1] + 1, samples.sketches.shape[1] * 4 + profiles.AFTER_CENTRE
    first = np.zeros(len(rows), np.int64)
    bounds, ends = np.zeros(most, np.int64), np.zeros(most, np.int64)
    representatives = np.empty(samples.substitutes.size, np.uint32)
    stored, sense = np.empty(most * width, np.uint8), 0
    for lemma in range(len(rows) - 1):
        start, stop = rows[lemma], rows[lemma + 1]
        nodes, ids, counts = numbered(samples.substitutes[start:stop], slots)
        points = directions(samples.sketches[start:stop], decoded)
        case, groups = samples.letter_case[start:stop], np.zeros(stop - start, np.int32)
        if stop - start >= fewest:
            cosines = similarities(points, nodes, counts)
            disregard_inflection(cosines, lengths[start:stop], scale)
            groups = group(cosines, nodes, case, sources[start:stop], scale)
        bags = profiles.bags_of(nodes, groups)
        for own in range(len(bags)):
            # A lone sense is never chosen among others, so it needs only enough to be shown.
            wanted = profiles.REPRESENTATIVES if len(bags) > 1 else nodes.shape[1]
            kept = profiles.most_telling(bags, own, wanted)
            for rank in range(len(kept)):
                representatives[bounds[sense] + rank] = ids[kept[rank]]
            bounds[sense + 1], ends[sense + 1] = bounds[sense] + len(kept), ends[sense]
            if len(bags) > 1:
                for byte in profiles.profile_of(points, case, groups, own, bags[own], kept):
                    stored[ends[sense + 1]] = byte
                    ends[sense + 1] += 1
            sense += 1
        first[lemma + 1] = sense
    described = (bounds[: sense + 1], representatives[: bounds[sense]])
    return Senses(first, *described, ends[: sense + 1], stored[: ends[sense]])


@compiled
def assign(
    senses: Senses, occurrences: Evidence, runs: Ints, slots: Slots, tags: Tags, decoded: Floats
) -> None:
    """The sense with the most similar centre, leaning to common senses."""
    ranks = rank_weights(occurrences.substitutes.shape[1])
    for run in range(len(runs)):
        start, stop, lemma = runs[run, 0], runs[run, 1], runs[run, 2]
        first, last = senses.first[lemma], senses.first[lemma + 1]
        centres, weights, cases, priors = _unpacked(senses, first, last, slots)
        fit = np.empty(len(centres), np.float32)
        for block in range(start, stop, _ROWS_IN_CACHE):
            end = min(stop, block + _ROWS_IN_CACHE)
            points = directions(occurrences.sketches[block:end], decoded)
            for row in range(block, end):
                best, total, point = 0, np.float32(0), points[row - block]
                for sense in range(len(fit)):
                    cosine, centre = np.float32(0), centres[sense]
                    for i in range(len(centre)):
                        cosine += centre[i] * point[i]
                    for rank in range(len(ranks)):
                        slot = slots[occurrences.substitutes[row, rank]]
                        cosine += ranks[rank] * weights[slot + 1, sense]
                    agreement = case_agreement(cases[sense], occurrences.letter_case[row])
                    fit[sense] = cosine * agreement + priors[sense]
                    best = sense if fit[sense] > fit[best] else best
                most = fit[best]
                for sense in range(len(fit)):
                    fit[sense] = np.exp((fit[sense] - most) / np.float32(TEMPERATURE))
                    total += fit[sense]
                tags.sense[row], tags.confidence[row] = best, 1 / total
                for sense in range(min(len(fit), tags.weights.shape[1])):
                    tags.weights[row, sense] = fit[sense] / total
        for place in range(senses.bounds[first], senses.bounds[last]):
            if senses.representatives[place] < len(slots):
                slots[senses.representatives[place]] = -1


@compiled
def _unpacked(
    senses: Senses, first: int, last: int, slots: Slots
) -> tuple[Floats, Floats, Floats, Floats]:
    """One lemma's profiles. A substitute's weights are in the row after its new slot."""
    count, used = last - first, 0
    width = senses.profile_bounds[first + 1] - senses.profile_bounds[first] - profiles.AFTER_CENTRE
    centres = np.empty((count, width), np.float32)
    weights = np.zeros((count * profiles.REPRESENTATIVES + 1, count), np.float32)
    cases, priors = np.empty(count, np.float32), np.empty(count, np.float32)
    for own in range(count):
        sense = first + own
        profile = senses.profiles[senses.profile_bounds[sense] : senses.profile_bounds[sense + 1]]
        for i in range(width):
            centres[own, i] = np.int8(profile[i]) * ((1 - SUBSTITUTE_SHARE) / profiles.STEPS)
        for rank in range(senses.bounds[sense + 1] - senses.bounds[sense]):
            substitute = senses.representatives[senses.bounds[sense] + rank]
            if substitute < len(slots):
                if slots[substitute] < 0:
                    slots[substitute] = used
                    used += 1
                weight = profile[width + rank] * (SUBSTITUTE_SHARE / profiles.STEPS)
                weights[slots[substitute] + 1, own] = weight
        cases[own] = np.int8(profile[-2]) / profiles.CASE_STEPS
        priors[own] = -profiles.PRIOR / profiles.RARITY_STEPS * profile[-1]
    return centres, weights, cases, priors
