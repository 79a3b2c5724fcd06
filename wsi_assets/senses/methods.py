"""The one way in to each method, for corpus runs, new text and evaluation alike."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wsi_assets.config import Settings
from wsi_assets.senses import paper, refined
from wsi_assets.senses.evidence import Evidence, Sense, Tags
from wsi_assets.senses.similarity import Scale
from wsi_assets.store.tables import read_table

_ASSIGN = {"paper": paper.assign, "refined": refined.assign}
_REPRESENTATIVES_OF_RARE_LEMMAS = 10


def assign(method: str, senses: Sequence[Sense], occurrences: Evidence) -> Tags:
    if len(senses) == 1:
        return Tags(np.zeros(len(occurrences), np.int16), np.ones((1, len(occurrences))))
    return _ASSIGN[method](senses, occurrences)


@dataclass(frozen=True)
class Inducer:
    method: str
    min_occurrences: int
    scale: Scale | None = None

    @classmethod
    def of(cls, settings: Settings, calibration: Path | None) -> Self:
        scale = None
        if calibration and settings.method == "refined":
            scale = Scale.measure(read_table(calibration / "occurrences.parquet"))
        return cls(settings.method, settings.min_occurrences, scale)

    def __call__(
        self, lemma: str, sample: Evidence, sources: NDArray[np.integer]
    ) -> list[tuple[Sense, int]]:
        """The lemma's senses and how many of the sample each one gets, commonest first.

        Occurrences from the same stretch of a document have the same number in `sources`.
        """
        if len(sample) < self.min_occurrences:
            return [(_only_sense(sample), len(sample))]
        if self.scale:
            senses = refined.induce(sample, sources, self.scale)
        else:
            senses = paper.induce(sample, zlib.crc32(lemma.encode()))
        tags = assign(self.method, senses, sample)
        # An occurrence that matches no sense says nothing about which is the commonest.
        counts = np.bincount(tags.sense[tags.confidence > 0], minlength=len(senses))
        order = np.argsort(-counts, kind="stable")
        return [(senses[each], int(counts[each])) for each in order if counts[each]]


def _only_sense(sample: Evidence) -> Sense:
    """One sense, for a lemma too rare to judge. Ties in frequency go to the better rank."""
    if len(sample) == 1:
        return Sense(sample.substitutes[0, :_REPRESENTATIVES_OF_RARE_LEMMAS])
    ids, first, counts = np.unique(sample.substitutes.T, return_index=True, return_counts=True)
    return Sense(ids[np.lexsort((first, -counts))[:_REPRESENTATIVES_OF_RARE_LEMMAS]])
