"""Grouping a lemma's sample into senses: cut it too fine, then merge what means the same."""

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Floats, Ints
from wsi_assets.senses.merging import Groups, merge
from wsi_assets.senses.nodes import renumber
from wsi_assets.senses.profiles import PRIOR
from wsi_assets.senses.similarity import Scale, case_agreement
from wsi_assets.senses.ward import ward

OCCURRENCES_PER_SEED = 5
MOST_SEEDS = 24


@compiled
def group(
    cosines: Floats, nodes: NDArray[np.int32], case: NDArray[np.int8], sources: Ints, scale: Scale
) -> Groups:
    """Each occurrence's group, numbered from 0. `sources` are below the number of occurrences."""
    distances = np.empty_like(cosines)
    for row in range(len(case)):
        apart, alike = distances[row], cosines[row]
        for i in range(len(case)):
            apart[i] = np.float32(2) * abs(
                np.float32(1) - alike[i] * case_agreement(case[row], case[i])
            )
    groups = ward(distances, min(MOST_SEEDS, max(2, len(case) // OCCURRENCES_PER_SEED)))
    for _ in range(2):
        count = merge(cosines, nodes, case, sources, groups, scale)
        if count == 1:
            break
        for _ in range(2):
            count = _reassign(cosines, case, groups, count)
    return groups


@compiled
def _reassign(cosines: Floats, case: NDArray[np.int8], groups: Groups, count: int) -> int:
    """Move each occurrence to the group that fits it best, as tagging will."""
    totals = np.zeros((count, len(groups)), np.float32)
    sizes, cases, within = np.zeros(count), np.zeros(count), np.zeros(count)
    for row in range(len(groups)):
        total, alike = totals[groups[row]], cosines[row]
        for i in range(len(groups)):
            total[i] += alike[i]
    for row in range(len(groups)):
        sizes[groups[row]] += 1
        cases[groups[row]] += case[row]
        within[groups[row]] += totals[groups[row], row]
    best = np.full(len(groups), -np.inf)
    for own in range(count):
        norm, mean_case = np.sqrt(within[own]), cases[own] / sizes[own]
        prior = PRIOR * np.log(sizes[own])
        for row in range(len(groups)):
            fit = totals[own, row] / norm * case_agreement(mean_case, case[row]) + prior
            if fit > best[row]:
                best[row], groups[row] = fit, own
    return renumber(groups)
