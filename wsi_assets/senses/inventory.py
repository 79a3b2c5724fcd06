"""Reading the stored senses, which have a folder for each bucket of lemmas."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.store import tables

SENSES = "senses.parquet"
RETIRED = "retired.parquet"
RETIRED_COLUMNS = ["lemma", "sense", "successor"]


class Inventory:
    def __init__(self, buckets: Sequence[Path]) -> None:
        self._buckets = buckets

    def tables(self) -> Iterable[pa.Table]:
        return (tables.read_table(folder / SENSES) for folder in self._buckets)

    def representatives(self, lemma: str) -> dict[int, list[int]]:
        """By sense id."""
        return self._by_sense(SENSES, lemma, "representatives")

    def successors(self, lemma: str) -> dict[int, int | None]:
        """By retired id."""
        return self._by_sense(RETIRED, lemma, "successor")

    def _by_sense(self, name: str, lemma: str, column: str) -> dict[int, Any]:
        file = self._buckets[tables.bucket_of(lemma)] / name
        lemmas = tables.read_table(file, ["lemma"])["lemma"].combine_chunks()
        rows = pc.indices_nonzero(pc.equal(lemmas, lemma)).to_numpy().astype(int)
        found = tables.read_rows(file, rows, ["sense", column])
        return dict(zip(found["sense"].to_pylist(), found[column].to_pylist(), strict=True))
