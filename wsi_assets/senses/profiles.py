"""What the refined method stores about a sense, and how well an occurrence fits that."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wsi_assets.senses.evidence import Evidence, Sense
from wsi_assets.senses.similarity import SUBSTITUTE_SHARE, Floats, case_agreement, rank_weights
from wsi_assets.substitutes.detail import SKETCH_DIMENSIONS
from wsi_assets.substitutes.sketches import directions

REPRESENTATIVES = 32
PRIOR = 0.03
"""What a sense gains in fit for each factor of e in its frequency."""

_STEPS = 255
_PROFILE = np.dtype(
    [
        ("centre", "i1", SKETCH_DIMENSIONS),
        ("weights", "u1", REPRESENTATIVES),
        ("letter_case", "<f2"),
        ("share", "<f2"),
    ]
)


def describe(sample: Evidence, groups: NDArray[np.intp]) -> list[Sense]:
    """A sense for each group: its centre, and its substitutes with the most telling first."""
    sizes = np.bincount(groups)
    ids, nodes = np.unique(sample.substitutes, return_inverse=True)
    cells = groups[:, None] * len(ids) + nodes.reshape(sample.substitutes.shape)
    ranks = np.tile(rank_weights(cells.shape[1]), len(sample))
    totals = np.bincount(cells.ravel(), ranks, len(sizes) * len(ids)).reshape(len(sizes), -1)
    bags = totals / sizes[:, None]
    points = directions(sample.sketches)

    senses = []
    for number, bag in enumerate(bags):
        kept = np.argsort(-bag, kind="stable")[: min(REPRESENTATIVES, np.count_nonzero(bag))]
        siblings = np.delete(bags[:, kept], number, 0).max(0, initial=0)
        kept = kept[np.argsort(siblings - bag[kept], kind="stable")]
        own = groups == number
        centre = points[own].mean(0)
        norm = np.sqrt((1 - SUBSTITUTE_SHARE) * centre @ centre + SUBSTITUTE_SHARE * bag @ bag)
        profile = np.zeros((), _PROFILE)
        profile["centre"] = np.rint(centre / norm * _STEPS).clip(-127, 127)
        profile["weights"][: len(kept)] = np.rint(bag[kept] / norm * _STEPS).clip(0, 255)
        profile["letter_case"], profile["share"] = sample.letter_case[own].mean(), own.mean()
        senses.append(Sense(ids[kept], profile.tobytes()))
    return senses


def fit(senses: Sequence[Sense], occurrences: Evidence) -> Floats:
    """(senses, occurrences): the cosine with each sense's centre, leaning to common senses."""
    profiles = np.frombuffer(b"".join(sense.profile for sense in senses), _PROFILE)
    # Ids past the end of this table are clipped to its last row, which stays empty.
    weights = np.zeros((max(s.representatives.max() for s in senses) + 2, len(senses)), np.float32)
    for number, sense in enumerate(senses):
        stored = profiles["weights"][number, : len(sense.representatives)]
        weights[sense.representatives, number] = stored
    ranks = rank_weights(occurrences.substitutes.shape[1])
    by_rank = weights.take(occurrences.substitutes.T, axis=0, mode="clip")
    by_substitutes = (ranks @ by_rank.reshape(len(ranks), -1)).reshape(-1, len(senses)).T
    by_sketch = profiles["centre"].astype(np.float32) @ directions(occurrences.sketches).T
    cosines = (SUBSTITUTE_SHARE * by_substitutes + (1 - SUBSTITUTE_SHARE) * by_sketch) / _STEPS
    cosines *= case_agreement(profiles["letter_case"], occurrences.letter_case)
    return cosines + PRIOR * np.log(profiles["share"], dtype=np.float32)[:, None]
