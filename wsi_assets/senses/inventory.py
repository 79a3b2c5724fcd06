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

Lists = dict[int, list[int]]


class Inventory:
    def __init__(self, buckets: Sequence[Path]) -> None:
        self._buckets = buckets
        self._lookup = cache(Lookup)

    def tables(self) -> Iterable[pa.Table]:
        return (tables.read_table(folder / SENSES) for folder in self._buckets)

    def senses(self, lemma: str) -> list[int]:
        """The ids that are not retired."""
        return [sense for (sense,) in self._rows(SENSES, lemma, ["sense"])]

    def representatives(self, lemma: str, merged: dict[int, int] | None = None) -> Lists:
        """By sense id. `merged` gives the sense that each merged one shows as."""
        return self._lists(lemma, "representatives", merged or {})

    def typical(self, lemma: str, merged: dict[int, int]) -> Lists:
        """Likewise, the marks of some typical and varied occurrences, best first."""
        return self._lists(lemma, "typical", merged)

    def successors(self, lemma: str) -> dict[int, int | None]:
        """By retired id."""
        return dict(self._rows(RETIRED, lemma, ["sense", "successor"]))

    def _lists(self, lemma: str, column: str, merged: dict[int, int]) -> Lists:
        """The senses of a merge take turns to give theirs, in proportion to their sizes."""
        if not merged:
            return dict(self._rows(SENSES, lemma, ["sense", column]))
        turns: dict[int, list[tuple[float, int]]] = {}
        for sense, size, own in self._rows(SENSES, lemma, ["sense", "sampled", column]):
            due = [((rank + 0.5) / size, each) for rank, each in enumerate(own)]
            turns.setdefault(merged.get(sense, sense), []).extend(due)
        return {n: list(dict.fromkeys(each for _, each in sorted(due))) for n, due in turns.items()}

    def _rows(self, name: str, lemma: str, columns: list[str]) -> Iterable[Any]:
        file = self._lookup(self._buckets[tables.bucket_of(lemma)] / name)
        found = file.matching(lemma, columns)
        return zip(*(found[column].to_pylist() for column in columns), strict=True)
