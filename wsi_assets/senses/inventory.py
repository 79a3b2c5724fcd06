"""Reading the stored senses, which have a folder for each bucket of lemmas."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from wsi_assets.store import tables
from wsi_assets.store.lookups import Lookup

SENSES = "senses.parquet"
RETIRED = "retired.parquet"
RETIRED_COLUMNS = ["lemma", "sense", "successor"]

EXAMPLES = 3
"""How many of a sense's occurrences are shown."""
CANDIDATES = 8
"""How many are stored as `typical`: more, since only their text can tell which read well."""


class Inventory:
    def __init__(self, buckets: Sequence[Path]) -> None:
        self._buckets = buckets
        self._lookup = cache(Lookup)

    def tables(self) -> Iterable[pa.Table]:
        return (tables.read_table(folder / SENSES) for folder in self._buckets)

    def representatives(self, lemma: str) -> dict[int, list[int]]:
        """By sense id."""
        return self._by_sense(SENSES, lemma, "representatives")

    def typical(self, lemma: str) -> dict[int, list[int]]:
        """By sense id, the marks of some typical and varied occurrences, best first."""
        return self._by_sense(SENSES, lemma, "typical")

    def successors(self, lemma: str) -> dict[int, int | None]:
        """By retired id."""
        return self._by_sense(RETIRED, lemma, "successor")

    def _by_sense(self, name: str, lemma: str, column: str) -> dict[int, Any]:
        file = self._lookup(self._buckets[tables.bucket_of(lemma)] / name)
        found = file.matching(lemma, ["sense", column])
        return dict(zip(found["sense"].to_pylist(), found[column].to_pylist(), strict=True))
