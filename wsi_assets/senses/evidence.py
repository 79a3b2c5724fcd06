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

    COLUMNS: ClassVar = ("substitutes",)

    substitutes: NDArray[np.uint32]
    """(occurrences, k), best first."""

    @classmethod
    def of(cls, occurrences: pa.Table) -> Self:
        return cls(to_matrix(occurrences["substitutes"]))

    @property
    def annotated(self) -> NDArray[np.bool_]:
        return self.substitutes[:, 0] != NO_SUBSTITUTE

    def __len__(self) -> int:
        return len(self.substitutes)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return type(self)(self.substitutes[rows])


@dataclass(frozen=True)
class Sense:
    representatives: NDArray[np.uint32]
    """Substitute ids, most telling first."""


@dataclass(frozen=True)
class Tags:
    """Each occurrence's sense, and how sure that is, from 0 to 1."""

    sense: NDArray[np.integer]
    confidence: NDArray[np.floating]
