"""Measuring what counts as alike for a given model."""

import numpy as np
import pyarrow as pa

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Evidence, Floats, Ints
from wsi_assets.senses.nodes import Slots, empty_slots, numbered
from wsi_assets.senses.similarity import Scale, directions, similarities
from wsi_assets.store.tables import run_bounds
from wsi_assets.substitutes.sketches import DECODED


def measure_scale(calibration: pa.Table) -> Scale:
    table = calibration.sort_by("lemma")
    evidence, documents = Evidence.of(table), table["passage"].to_numpy().astype(np.int64)
    rows = run_bounds(table["lemma"].combine_chunks().dictionary_encode().indices.to_numpy())
    return _measure(evidence, rows, documents, DECODED, empty_slots(evidence.substitutes))


@compiled
def _measure(
    evidence: Evidence, rows: Ints, documents: Ints, decoded: Floats, slots: Slots
) -> Scale:
    sums, weights = np.zeros(2, np.float64), np.zeros(2, np.float64)
    for lemma in range(len(rows) - 1):
        start, stop = rows[lemma], rows[lemma + 1]
        nodes, _, counts = numbered(evidence.substitutes[start:stop], slots)
        cosines = similarities(directions(evidence.sketches[start:stop], decoded), nodes, counts)
        for one in range(len(nodes)):
            for other in range(one):
                apart = int(documents[start + one] != documents[start + other])
                # Frequent lemmas have most of the pairs, and would drown out the others.
                sums[apart] += cosines[one, other] / len(nodes)
                weights[apart] += 1 / len(nodes)
    return Scale(sums[0] / weights[0], sums[1] / weights[1])
