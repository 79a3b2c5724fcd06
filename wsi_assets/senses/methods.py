"""The one way in to each method, for corpus runs, new text and evaluation alike."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsi_assets.config import Settings
from wsi_assets.senses import paper
from wsi_assets.senses.evidence import Evidence, Sense, Tags

_METHODS = {"paper": paper}
_REPRESENTATIVES_OF_RARE_LEMMAS = 10


@dataclass(frozen=True)
class Method:
    name: str
    min_occurrences: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.method, settings.min_occurrences)

    def induce(self, lemma: str, sample: Evidence) -> list[tuple[Sense, int]]:
        """The lemma's senses and how many of the sample each one gets, commonest first."""
        if len(sample) < self.min_occurrences:
            return [(_only_sense(sample), len(sample))]
        senses = _METHODS[self.name].induce(sample, zlib.crc32(lemma.encode()))
        tags = self.assign(senses, sample)
        # An occurrence that matches no sense says nothing about which is the commonest.
        counts = np.bincount(tags.sense[tags.confidence > 0], minlength=len(senses))
        order = np.argsort(-counts, kind="stable")
        return [(senses[each], int(counts[each])) for each in order if counts[each]]

    def assign(self, senses: Sequence[Sense], occurrences: Evidence) -> Tags:
        if len(senses) == 1:
            return Tags(np.zeros(len(occurrences), np.int16), np.ones(len(occurrences)))
        return _METHODS[self.name].assign(senses, occurrences)


def _only_sense(sample: Evidence) -> Sense:
    """One sense, for a lemma too rare to judge. Ties in frequency go to the better rank."""
    if len(sample) == 1:
        return Sense(sample.substitutes[0, :_REPRESENTATIVES_OF_RARE_LEMMAS])
    ids, first, counts = np.unique(sample.substitutes.T, return_index=True, return_counts=True)
    return Sense(ids[np.lexsort((first, -counts))[:_REPRESENTATIVES_OF_RARE_LEMMAS]])
