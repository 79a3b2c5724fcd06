"""What a method reads, and what it gives back. Everything is for many lemmas at once."""

from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.store.tables import NO_SUBSTITUTE, to_matrix

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

EVIDENCE_COLUMNS = ("substitutes", "sketch", "letter_case")


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Arrow's arrays are read-only, and numba would compile everything again for others."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


class Evidence(NamedTuple):
    """What the model pass recorded about some occurrences."""

    substitutes: NDArray[np.uint32]
    """(occurrences, k), best first."""
    sketches: NDArray[np.uint8]
    """(occurrences, 40), or (occurrences, 0) if none were kept."""
    letter_case: NDArray[np.int8]
    """1 for a capital inside a sentence, 0 if there is no telling, and -1 for lower case."""

    @classmethod
    def of(cls, occurrences: pa.Table) -> Self:
        substitutes, rows = to_matrix(occurrences["substitutes"]), len(occurrences)
        if "sketch" in occurrences.column_names:
            others = to_matrix(occurrences["sketch"]), occurrences["letter_case"].to_numpy()
        else:
            others = np.empty((rows, 0), np.uint8), np.zeros(rows, np.int8)
        return cls(*map(_frozen, (substitutes, *others)))

    @property
    def annotated(self) -> NDArray[np.bool_]:
        return self.substitutes[:, 0] != NO_SUBSTITUTE


class Senses(NamedTuple):
    """Lemma `i` has the senses from `first[i]` to `first[i + 1]`, commonest first."""

    first: Ints
    bounds: Ints
    """Where each sense's representatives start, and then where the last one's end."""
    representatives: NDArray[np.uint32]
    """Substitute ids, most telling first."""
    profile_bounds: Ints
    profiles: NDArray[np.uint8]
    """Whatever else the method needs to recognise a sense. A lone sense needs nothing."""

    @classmethod
    def of(cls, table: pa.Table, first: Ints) -> Self:
        lists = table["representatives"].combine_chunks()
        profiles = table["profile"].combine_chunks().cast(pa.large_binary())
        _, bounds, data = profiles.buffers()
        arrays = (
            first.astype(np.int64),
            lists.offsets.to_numpy().astype(np.int64),
            lists.values.to_numpy(),
            np.frombuffer(bounds, np.int64, len(profiles) + 1, profiles.offset * 8),
            np.frombuffer(data or b"", np.uint8),
        )
        return cls(*map(_frozen, arrays))

    def table(self) -> pa.Table:
        """A row for each sense: its lemma's `place`, its `representatives` and its `profile`."""
        buffers = [None, pa.py_buffer(self.profile_bounds), pa.py_buffer(self.profiles)]
        profiles = pa.Array.from_buffers(pa.large_binary(), self.first[-1], buffers)
        return pa.table(
            {
                "place": np.repeat(np.arange(len(self.first) - 1), np.diff(self.first)),
                "representatives": pa.ListArray.from_arrays(self.bounds, self.representatives),
                "profile": profiles.cast(pa.binary()),
            }
        )


class Tags(NamedTuple):
    sense: NDArray[np.int16]
    """A place among the lemma's senses."""
    confidence: Floats
    weights: Floats
    """(occurrences, senses), if asked for. A row adds up to 1, or to 0 if nothing fits it."""
