"""Measuring what counts as alike for a given model."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Evidence, Floats, Ints
from wsi_assets.senses.nodes import Slots, empty_slots, numbered
from wsi_assets.senses.similarity import Scale, directions, similarities
from wsi_assets.store.tables import run_bounds
from wsi_assets.substitutes.sketches import DECODED

_FEWEST_FORMS = 0.05
"""The share of a document's repeats that have to differ in form for the effect to be measured."""


def measure_scale(calibration: pa.Table) -> Scale:
    table = calibration.sort_by("lemma")
    evidence, documents = Evidence.of(table), table["passage"].to_numpy().astype(np.int64)
    rows = run_bounds(table["lemma"].combine_chunks().dictionary_encode().indices.to_numpy())
    lengths, slots = table["length"].to_numpy(), empty_slots(evidence.substitutes)
    return _measure(evidence, rows, documents, lengths, DECODED, slots)


@compiled
def _measure(
    evidence: Evidence,
    rows: Ints,
    documents: Ints,
    lengths: NDArray[np.uint8],
    decoded: Floats,
    slots: Slots,
) -> Scale:
    sums, weights = np.zeros(4, np.float64), np.zeros(4, np.float64)
    for lemma in range(len(rows) - 1):
        start, stop = rows[lemma], rows[lemma + 1]
        nodes, _, counts = numbered(evidence.substitutes[start:stop], slots)
        cosines = similarities(directions(evidence.sketches[start:stop], decoded), nodes, counts)
        case = evidence.letter_case[start:stop]
        for one in range(len(nodes)):
            for other in range(one):
                together = documents[start + one] == documents[start + other]
                other_case = together and case[one] * case[other] < 0
                other_form = together and lengths[start + one] != lengths[start + other]
                kinds = (together, not together, other_case, other_form)
                for kind in range(len(kinds)):
                    # Frequent lemmas have most of the pairs, and would drown out the others.
                    sums[kind] += kinds[kind] * cosines[one, other] / len(nodes)
                    weights[kind] += kinds[kind] / len(nodes)
    means = sums / weights
    # Another language's lexicon joins few of the English text's forms, and those by accident.
    other_forms = means[3] if weights[3] >= _FEWEST_FORMS * weights[0] else means[0]
    return Scale(means[0], means[1], means[2], other_forms)
