"""Anchors tie a sense id to its meaning: the keys of a few of its occurrences, and a few words.

A key comes from the passage's text and the offset, so it outlives any model or method. Anchors are
a sense's smallest keys, which stay in the lemma's sample for as long as their text exists.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wsi_assets.senses.evidence import Ints
from wsi_assets.store.tables import expand_ranges

ANCHORS = 16
WORDS = 8


def word_hashes(names: list[str]) -> NDArray[np.uint16]:
    return np.array([zlib.crc32(name.encode()) & 0xFFFF for name in names], np.uint16)


def lists_of(values: NDArray[Any], counts: NDArray[np.integer]) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(counts)]), values)


def words_of(senses: pa.Table, hashes: NDArray[np.uint16], most: Ints | int) -> pa.ListArray:
    """The hashes of each sense's first representatives."""
    lists = senses["representatives"].combine_chunks()
    counts = np.minimum(lists.value_lengths().to_numpy(), most)
    ids = lists.values.to_numpy()[expand_ranges(lists.offsets.to_numpy()[:-1], counts)]
    return lists_of(hashes.take(ids, mode="clip"), counts)


@dataclass(frozen=True)
class Sample:
    """A bucket's sample, as `sample_bucket` gives it."""

    lemmas: pa.Array
    rows: pa.Table
    size: int

    @cached_property
    def places(self) -> Ints:
        return self.rows["place"].to_numpy()

    @cached_property
    def anchors(self) -> NDArray[np.uint32]:
        return (self.rows["key"].to_numpy() >> np.uint64(32)).astype(np.uint32)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.places, minlength=len(self.lemmas))

    @cached_property
    def populations(self) -> NDArray[np.float64]:
        """How many distinct occurrences each lemma has. A full sample's largest key tells."""
        populations, full = self.counts.astype(float), self.counts == self.size
        largest = self.rows["key"].to_numpy()[np.cumsum(self.counts)[full] - 1]
        populations[full] *= 2.0**64 / largest
        return populations

    def places_of(self, table: pa.Table) -> Ints:
        """The place of each row's lemma, or -1 if the sample has none of it."""
        places = pc.index_in(table["lemma"], self.lemmas).fill_null(-1).to_numpy().astype(np.int64)
        return np.where(np.append(self.counts, 0)[places] > 0, places, -1)

    def find(self, issued: pa.Table) -> tuple[Ints, Ints]:
        """The anchors that are in the sample: their rows in `issued`, and their rows here."""
        lists = issued["anchors"].combine_chunks()
        owners = pc.list_parent_indices(lists).to_numpy()
        wanted = self.places_of(issued)[owners] << 32 | lists.flatten().to_numpy()
        present = np.append(self.places << 32 | self.anchors, np.iinfo(np.int64).max)
        rows = np.searchsorted(present, wanted)
        found = present[rows] == wanted
        return owners[found], rows[found]

    def unchanged(self, issued: pa.Table, share: float, fewest: int) -> NDArray[np.bool_]:
        """For each lemma: whether less than `share` has changed since its anchors were taken."""
        issued = issued.filter(pc.equal(issued["state"], "live"))
        anchors = pc.list_value_length(issued["anchors"]).to_numpy()
        left = np.bincount(self.find(issued)[0], minlength=len(issued)) / np.maximum(1, anchors)
        places, sizes = self.places_of(issued) + 1, issued["occurrences"].to_numpy()
        before, kept, halved = (
            np.bincount(places, each, len(self.lemmas) + 1)[1:]
            for each in (sizes, sizes * left, left <= 0.5)
        )
        now = self.populations
        judged_alike = (before > fewest - 0.5) == (now >= fewest)
        return (kept > (1 - share) * np.maximum(before, now)) & (halved == 0) & judged_alike

    def anchors_of(self, senses: Ints, count: int) -> pa.ListArray:
        """The anchors of `count` senses. `senses` gives that of each row, or -1."""
        order = np.argsort(senses, kind="stable")[np.count_nonzero(senses < 0) :]
        sizes = np.bincount(senses[order], minlength=count)
        rank = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return lists_of(self.anchors[order[rank < ANCHORS]], np.minimum(sizes, ANCHORS))
