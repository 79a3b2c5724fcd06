"""What a method reads, and what it gives back."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.store.tables import NO_SUBSTITUTE, to_matrix


@dataclass(frozen=True)
class Evidence:
    """What the model pass recorded about some occurrences."""

    COLUMNS: ClassVar = ("substitutes", "sketch", "letter_case")

    substitutes: NDArray[np.uint32]
    """(occurrences, k), best first."""
    sketches: NDArray[np.uint8]
    """(occurrences, 40), or (occurrences, 0) if none were kept."""
    letter_case: NDArray[np.int8]
    """1 for a capital inside a sentence, 0 if there is no telling, and -1 for lower case."""

    @classmethod
    def of(cls, occurrences: pa.Table) -> Self:
        substitutes = to_matrix(occurrences["substitutes"])
        if "sketch" not in occurrences.column_names:
            return cls.of_substitutes(substitutes)
        case = occurrences["letter_case"].to_numpy()
        return cls(substitutes, to_matrix(occurrences["sketch"]), case)

    @classmethod
    def of_substitutes(cls, substitutes: NDArray[np.uint32]) -> Self:
        rows = len(substitutes)
        return cls(substitutes, np.empty((rows, 0), np.uint8), np.zeros(rows, np.int8))

    @property
    def annotated(self) -> NDArray[np.bool_]:
        return self.substitutes[:, 0] != NO_SUBSTITUTE

    def __len__(self) -> int:
        return len(self.substitutes)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(self.substitutes[rows], self.sketches[rows], self.letter_case[rows])


@dataclass(frozen=True)
class Sense:
    representatives: NDArray[np.uint32]
    """Substitute ids, most telling first."""
    profile: bytes = b""
    """Whatever else the method needs to recognise the sense."""


@dataclass(frozen=True)
class Tags:
    sense: NDArray[np.integer]
    weights: NDArray[np.floating]
    """(senses, occurrences). An occurrence's weights add up to 1, or to 0 if nothing fits it."""

    @property
    def confidence(self) -> NDArray[np.floating]:
        return self.weights.max(0)
