"""Stored vectors and their nearest neighbours, with no need to import gensim."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wsi_assets.store import tables


@dataclass(frozen=True)
class Vectors:
    tokens: pa.Table
    """`token` and `count`, commonest first."""
    matrix: NDArray[np.float32]
    """(tokens, dimensions)."""

    @classmethod
    def of(cls, tokens: list[str], counts: list[int], matrix: NDArray[np.float32]) -> Self:
        return cls(pa.table({"token": tokens, "count": counts}), matrix)

    @classmethod
    def load(cls, folder: Path) -> Self:
        # Copy on write, so that a caller may change its vectors and not the stored ones.
        matrix = np.load(folder / "vectors.npy", mmap_mode="c")
        return cls(tables.read_table(folder / "tokens.parquet"), matrix)

    def save(self, folder: Path) -> None:
        tables.write_table(folder / "tokens.parquet", self.tokens)
        np.save(folder / "vectors.npy", self.matrix)

    def row_of(self, token: str) -> int | None:
        row: int = pc.index(self.tokens["token"], token).as_py()
        return row if row >= 0 else None

    def nearest(self, row: int, limit: int) -> list[tuple[str, float]]:
        """The other tokens of highest cosine similarity."""
        similarity = self.matrix @ self.matrix[row] / (self._norms * self._norms[row])
        similarity[row] = -np.inf
        limit = min(limit, len(similarity) - 1)
        best = np.argpartition(-similarity, limit)[:limit]
        best = best[np.argsort(-similarity[best])]
        tokens = self.tokens["token"].take(best).to_pylist()
        return list(zip(tokens, similarity[best].tolist(), strict=True))

    @cached_property
    def _norms(self) -> NDArray[np.float32]:
        return np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))

    def for_gensim(self) -> Any:
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.matrix.shape[1])
        keyed.index_to_key = self.tokens["token"].to_pylist()
        keyed.key_to_index = {token: row for row, token in enumerate(keyed.index_to_key)}
        keyed.next_index = len(self.matrix)
        keyed.vectors = np.asarray(self.matrix)
        keyed.expandos["count"] = self.tokens["count"].to_numpy().copy()
        return keyed
