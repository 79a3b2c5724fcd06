"""Reading the search index. It numbers passages and documents straight through the shards."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.store import schemas, tables
from wsi_assets.store.lookups import Lookup
from wsi_assets.store.outputs import Output

OWNERS = "passage_documents.npy"
HASHES = "passage_hashes.npy"
DAYS = "document_days.npy"
FIELDS = "fields.parquet"
COMMONEST = "commonest.parquet"

UNDATED = (-(2**31), 2**31 - 1)
"""A first and a last day that lie within no period."""
FIELD_KEY = "left(md5(name || chr(0) || value), 16)"
"""SQL for what `documents_with` looks up. A hash, since a value may be as long as an abstract."""


def postings_file(bucket: int) -> str:
    return f"postings-{bucket:02}.parquet"


def marks(text_hashes: NDArray[np.integer], starts: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A quick hash of (passage text, offset), by which to find an occurrence among its lemma's."""
    return text_hashes.astype(np.uint32, copy=False) + starts


def days_of(date: str) -> tuple[int, int]:
    """The first and the last day of `2019`, `2019-03` or `2019-03-04`, counted from 1970."""
    period = np.datetime64(date)
    starts = (period.astype(int) + np.arange(2)).astype(period.dtype)
    first, after = starts.astype("datetime64[D]").astype(int).tolist()
    return first, after - 1


class SearchIndex:
    def __init__(self, output: Output, lookup: Callable[[Path], Lookup]) -> None:
        self._output, self._lookup = output, lookup
        details = output.manifest.details
        self.columns: list[str] = details["columns"]
        self.has_dates: bool = details["has_dates"]
        self.first_passages = np.array(details["first_passages"])
        """Of each shard, and then the number of passages."""
        self.first_documents = np.array(details["first_documents"])

    def postings(self, lemma: str) -> pa.Table:
        """`passage`, `start`, `length`, `sense` and `confidence`, in order of passage."""
        file = self._lookup(self._output / postings_file(tables.bucket_of(lemma)))
        return file.matching(lemma, schemas.POSTINGS.names[1:])

    def column_named(self, typed: str) -> str | None:
        """In any letter case, unless that leaves a choice."""
        alike = [column for column in self.columns if column.casefold() == typed.casefold()]
        return alike[0] if len(alike) == 1 else typed if typed in alike else None

    def documents_of(self, passages: NDArray[np.integer]) -> NDArray[np.uint32]:
        return self._owners.take(passages)

    def marks_of(self, postings: pa.Table) -> NDArray[np.uint32]:
        hashes = self._hashes.take(postings["passage"].to_numpy())
        return marks(hashes, postings["start"].to_numpy())

    def documents_with(self, column: str, value: str) -> NDArray[np.uint32]:
        field = f"{column}\0{value}".encode(errors="replace")
        key = hashlib.md5(field, usedforsecurity=False).hexdigest()[:16]
        found = self._lookup(self._output / FIELDS).matching(key, ["document"])
        return found["document"].to_numpy()

    @cached_property
    def days(self) -> NDArray[np.int32]:
        """(2, documents): the first and the last day of each one's date."""
        return self._mapped(DAYS)

    @cached_property
    def commonest(self) -> pa.Table:
        return tables.read_table(self._output / COMMONEST)

    @cached_property
    def _owners(self) -> NDArray[np.uint32]:
        return self._mapped(OWNERS)

    @cached_property
    def _hashes(self) -> NDArray[np.uint32]:
        return self._mapped(HASHES)

    def _mapped(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(self._output / name, mmap_mode="r"))
