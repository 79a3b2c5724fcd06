"""The one way in to each method, for corpus runs, new text and evaluation alike."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from wsi_assets.config import Settings
from wsi_assets.senses import paper, refined
from wsi_assets.senses.evidence import Evidence, Ints, Senses, Tags
from wsi_assets.senses.nodes import empty_slots
from wsi_assets.senses.scale import measure_scale
from wsi_assets.senses.similarity import Scale
from wsi_assets.store.tables import read_table, run_bounds
from wsi_assets.substitutes.sketches import DECODED


def assign(
    method: str, senses: Senses, occurrences: Evidence, lemmas: Ints, weighed: bool = False
) -> Tags:
    """`lemmas` gives each occurrence's lemma in `senses`, or -1. Equal ones should lie together."""
    bounds, choices = run_bounds(lemmas), np.diff(senses.first)
    runs = np.column_stack([bounds[:-1], bounds[1:], lemmas[bounds[:-1]]])
    runs = runs[runs[:, 2] >= 0]
    runs = runs[choices[runs[:, 2]] > 1]
    weights = np.zeros((len(lemmas), choices.max(initial=1) if weighed else 0), np.float32)
    weights[:, :1] = 1
    tags = Tags(np.zeros(len(lemmas), np.int16), np.ones(len(lemmas), np.float32), weights)
    slots = empty_slots(occurrences.substitutes)
    if method == "paper":
        paper.assign(senses, occurrences, runs, slots, tags)
    else:
        refined.assign(senses, occurrences, runs, slots, tags, DECODED)
    return tags


@dataclass(frozen=True)
class Inducer:
    method: str
    min_occurrences: int
    scale: Scale | None = None

    @classmethod
    def of(cls, settings: Settings, calibration: Path | None) -> Self:
        scale = None
        if calibration and settings.method == "refined":
            scale = measure_scale(read_table(calibration / "occurrences.parquet"))
        return cls(settings.method, settings.min_occurrences, scale)

    def __call__(self, samples: pa.Table) -> tuple[pa.Table, Ints]:
        """The senses of some lemmas, and each occurrence's row among them (-1 if none fits it).

        `samples` has the evidence and each word's `length`, sorted by its lemma's `place`.
        Occurrences from one stretch of a document have the same `source`. The senses come as in
        `Senses.table`, commonest first, with how many of the samples each one gets as `sampled`.
        """
        evidence, places = Evidence.of(samples), samples["place"].to_numpy()
        rows = run_bounds(places)
        lemmas = np.repeat(np.arange(len(rows) - 1), np.diff(rows))
        shared = (evidence, rows, self.min_occurrences, empty_slots(evidence.substitutes))
        if self.scale:
            sources = _numbered_in_each_lemma(samples["source"], lemmas, rows)
            lengths = samples["length"].to_numpy().copy()
            senses = refined.induce(*shared, sources, lengths, self.scale, DECODED)
        else:
            senses = paper.induce(*shared)

        table = senses.table()
        tags = assign(self.method, Senses.of(table, senses.first), evidence, lemmas)
        own, fits = senses.first[lemmas] + tags.sense, tags.confidence > 0
        counts, lemma = np.bincount(own[fits], minlength=len(table)), table["place"].to_numpy()
        order = np.lexsort((-counts, lemma))
        order = order[counts[order] > 0]
        moved_to = np.full(len(table), -1)
        moved_to[order] = np.arange(len(order))
        table = table.set_column(0, "place", pa.array(places[rows[lemma]]))
        table = table.append_column("sampled", pa.array(counts.astype(np.uint32)))
        return table.take(order), np.where(fits, moved_to[own], -1)


def _numbered_in_each_lemma(sources: pa.ChunkedArray, lemmas: Ints, rows: Ints) -> Ints:
    def by_appearance(values: pa.Array) -> Ints:
        return values.dictionary_encode().indices.to_numpy().astype(np.int64)

    numbers = by_appearance(pa.array(lemmas << 32 | by_appearance(sources.combine_chunks())))
    return numbers - numbers[rows[lemmas]]
