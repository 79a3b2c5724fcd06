"""The default method: groups of occurrences that are alike in hidden state and substitutes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wsi_assets.senses import profiles
from wsi_assets.senses.evidence import Evidence, Sense, Tags
from wsi_assets.senses.similarity import Scale

TEMPERATURE = 0.05
"""A sense that fits this much worse than another gets 1/e of its weight."""


def induce(sample: Evidence, sources: NDArray[np.integer], scale: Scale) -> list[Sense]:
    from wsi_assets.senses.grouping import group

    senses = profiles.describe(sample, group(sample, sources, scale))
    # A lone sense is never chosen among others, so its profile need not be stored.
    return senses if len(senses) > 1 else [Sense(senses[0].representatives)]


def assign(senses: Sequence[Sense], occurrences: Evidence) -> Tags:
    fit = profiles.fit(senses, occurrences)
    weights = np.exp((fit - fit.max(0)) / TEMPERATURE)
    return Tags(fit.argmax(0), weights / weights.sum(0))
