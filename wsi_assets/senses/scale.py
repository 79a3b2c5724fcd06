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
    sums, weights = np.zeros(3, np.float64), np.zeros(3, np.float64)
    for lemma in range(len(rows) - 1):
        start, stop = rows[lemma], rows[lemma + 1]
        nodes, _, counts = numbered(evidence.substitutes[start:stop], slots)
        cosines = similarities(directions(evidence.sketches[start:stop], decoded), nodes, counts)
        case = evidence.letter_case[start:stop]
        for one in range(len(nodes)):
            for other in range(one):
                together = documents[start + one] == documents[start + other]
                kinds = (together, not together, together and case[one] * case[other] < 0)
                for kind in range(len(kinds)):
                    # Frequent lemmas have most of the pairs, and would drown out the others.
                    sums[kind] += kinds[kind] * cosines[one, other] / len(nodes)
                    weights[kind] += kinds[kind] / len(nodes)
    means = sums / weights
    return Scale(means[0], means[1], means[2])
