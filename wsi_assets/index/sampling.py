"""Sampling each lemma's occurrences, the same way however the corpus is sharded or ordered."""

from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.index.database import Index, Ranges
from wsi_assets.index.search_index import marks
from wsi_assets.store import tables

_ROWS_BETWEEN_TRIMS = 1_000_000
_CHARACTERS_PER_STRETCH = 40_000

_Passages = tuple[NDArray[np.uint64], NDArray[np.uint32]]
"""The hash and the stretch of each of a shard's passages."""
_remembered: WeakKeyDictionary[Index, dict[int, _Passages]] = WeakKeyDictionary()


def sample_keys(text_hashes: NDArray[np.uint64], starts: NDArray[np.integer]) -> NDArray[np.uint64]:
    """A hash of (passage text, offset): the SplitMix64 mixing function."""
    keys = text_hashes + starts.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def stretches(offsets: NDArray[np.integer]) -> NDArray[np.int64]:
    """Number passages by their document, where a book counts as several. `offsets` are theirs."""
    part = offsets.astype(np.int64) // _CHARACTERS_PER_STRETCH
    return np.cumsum((offsets == 0) | (np.diff(part, prepend=0) != 0))


def smallest_keys(
    places: NDArray[np.integer], keys: NDArray[np.uint64], size: int
) -> NDArray[np.int64]:
    """For each lemma in turn, the rows with its `size` smallest distinct keys, in key order."""
    # Two plain sorts are vectorised, and `np.lexsort` is not.
    order = np.argsort(keys)
    order = order[np.sort(places[order].astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF]
    places, keys = places[order], keys[order]
    distinct = np.ones(len(order), bool)
    distinct[1:] = (keys[1:] != keys[:-1]) | (places[1:] != places[:-1])
    # The first of equal rows, so that the choice does not hang on how the CPU sorts.
    order, places = np.minimum.reduceat(order, np.flatnonzero(distinct)), places[distinct]
    return order[np.arange(len(order)) - np.searchsorted(places, places) < size]


def sample_bucket(index: Index, ranges: Ranges, size: int) -> pa.Table:
    """For each of a bucket's lemmas, up to `size` occurrences that have substitutes.

    The rows are sorted by `place`, which is their lemma's in `ranges.lemmas`. Those from one
    stretch of a document have the same `source`.
    """
    ceilings = np.full(len(ranges.lemmas), np.iinfo(np.uint64).max, np.uint64)
    none = np.empty(0, np.int64)
    held = [_keyed(index, 0, none, none)]
    for shard, rows, places in ranges.rows():
        table = _keyed(index, shard, rows, places)
        annotated = tables.to_matrix(table["substitutes"])[:, 0] != tables.NO_SUBSTITUTE
        held.append(table.filter(annotated & (table["key"].to_numpy() <= ceilings[places])))
        if sum(map(len, held[1:])) > _ROWS_BETWEEN_TRIMS:
            held = [_trimmed(held, size)]
            places = held[0]["place"].to_numpy()
            full = np.flatnonzero(np.bincount(places) == size)
            ceilings[full] = held[0]["key"].to_numpy()[np.searchsorted(places, full) + size - 1]
    return _trimmed(held, size)


def _passages(index: Index, shard: int) -> _Passages:
    """Every bucket goes through every shard, so all are kept while the index is: 12 bytes each."""
    known = _remembered.setdefault(index, {})
    if shard not in known:
        table = tables.read_table(index.passages_file(shard), ["hash", "offset"])
        stretch = stretches(table["offset"].to_numpy()).astype(np.uint32)
        known[shard] = table["hash"].to_numpy(), stretch
    return known[shard]


def _keyed(
    index: Index, shard: int, rows: NDArray[np.int64], places: NDArray[np.int64]
) -> pa.Table:
    table = tables.read_rows(index.occurrences_file(shard), rows, without=["lemma"])
    hashes, stretch = _passages(index, shard)
    own = table["passage"].to_numpy()
    spot = hashes[own], table["start"].to_numpy()
    sources = shard << 32 | stretch[own].astype(np.int64)
    added = {"source": sources, "place": places, "key": sample_keys(*spot), "mark": marks(*spot)}
    table = table.drop_columns(["passage", "start"])
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | added)


def _trimmed(held: list[pa.Table], size: int) -> pa.Table:
    rows = pa.concat_tables(held)
    return rows.take(smallest_keys(rows["place"].to_numpy(), rows["key"].to_numpy(), size))
