"""One lemma's occurrences as the methods take them."""

import numpy as np
import pyarrow as pa

from wsi_assets.senses.evidence import Evidence, Senses
from wsi_assets.senses.methods import assign
from wsi_assets.store.tables import from_matrix


def sample_of(substitutes, sketches=None, letter_case=None, sources=None, lengths=4):
    rows = len(substitutes)
    columns = {
        "substitutes": from_matrix(np.array(substitutes, np.uint32)),
        "place": np.zeros(rows, int),
        "source": np.arange(rows) if sources is None else sources,
        "length": np.full(rows, lengths, np.uint8),
    }
    if sketches is not None:
        columns |= {"sketch": from_matrix(sketches), "letter_case": letter_case}
    return pa.table(columns)


def tagged(method, senses, sample):
    own = Senses.of(senses, np.array([0, len(senses)]))
    return assign(method, own, Evidence.of(sample), np.zeros(len(sample), int), weighed=True)
