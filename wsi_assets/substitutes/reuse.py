"""Taking over the substitutes of passages that the last published result already had."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wsi_assets.config import MAX_SHARDS
from wsi_assets.store import tables
from wsi_assets.store.outputs import Output
from wsi_assets.store.snapshots import read_snapshot
from wsi_assets.store.stages import Build
from wsi_assets.substitutes.detail import FULL

_SAMPLED_HASHES = 8192


class EarlierPassages:
    """The passages with these `hashes` that were annotated in the same way before."""

    def __init__(
        self, build: Build, shard: int, hashes: pa.ChunkedArray, annotation: dict[str, Any]
    ) -> None:
        self.found = np.zeros(len(hashes), bool)
        self._sources: list[tuple[pa.Table, NDArray[np.int64], NDArray[np.int64]]] = []
        snapshot = read_snapshot(build.root)
        if snapshot is None:
            return
        pairs = list(zip(snapshot.outputs["corpus"], snapshot.outputs["substitutes"], strict=True))
        # A document stays in its shard for as long as its id and the number of shards do.
        own = pairs[shard] if len(pairs) == build.settings.shards else None
        wanted = np.sort(hashes.to_numpy())
        for keys in sorted(pairs, key=lambda pair: pair != own):
            if not len(wanted):
                break
            if own not in (None, keys) and not _holds_any(build.root / keys[0], wanted):
                continue
            text, annotated = (Output.at(build.root / key) for key in keys)
            if text and annotated and covers(annotated.manifest.inputs["annotation"], annotation):
                self._take_from(text, annotated, hashes)
                wanted = np.sort(hashes.to_numpy()[~self.found])

    def _take_from(self, text: Output, annotated: Output, hashes: pa.ChunkedArray) -> None:
        old_hashes = tables.read_table(text / "passages.parquet", ["hash"])["hash"]
        old = pc.index_in(hashes, old_hashes.combine_chunks()).fill_null(-1).to_numpy()
        new = np.flatnonzero((old >= 0) & ~self.found)
        if len(new):
            self.found[new] = True
            rows = tables.read_table(annotated / "occurrences.parquet")
            rows = rows.filter(np.isin(rows["passage"].to_numpy(), old[new])).sort_by("passage")
            bounds = np.searchsorted(rows["passage"].to_numpy(), [old[new], old[new] + 1])
            self._sources.append((rows, new, bounds))

    def occurrences(self, first: int, stop: int) -> list[pa.Table]:
        """The rows of the found passages from `first` to `stop`, under their new numbers."""
        taken = []
        for rows, new, bounds in self._sources:
            span = slice(*np.searchsorted(new, [first, stop]))
            starts, counts = bounds[0, span], bounds[1, span] - bounds[0, span]
            part = rows.take(tables.expand_ranges(starts, counts))
            taken.append(renumbered(part, np.repeat(new[span], counts)))
        return taken


def _holds_any(text: Path, wanted: NDArray[np.uint64]) -> bool:
    """By a sample, since reading a large shard for a few passages costs more than the model."""
    sample = _smallest_hashes(text)
    return bool((wanted.take(np.searchsorted(wanted, sample), mode="clip") == sample).any())


@lru_cache(maxsize=MAX_SHARDS)
def _smallest_hashes(text: Path) -> NDArray[np.uint64]:
    if Output.at(text) is None:
        return np.empty(0, np.uint64)
    hashes = tables.read_table(text / "passages.parquet", ["hash"])["hash"].to_numpy()
    return np.sort(hashes)[:_SAMPLED_HASHES].copy()


def covers(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether output made the `old` way holds all that the `new` way keeps."""
    richer = old["detail"] == asdict(FULL) and not new["detail"]["sketched"]
    return old == new or (richer and old["model"] == new["model"])


def renumbered(occurrences: pa.Table, passages: NDArray[np.integer]) -> pa.Table:
    place = occurrences.schema.get_field_index("passage")
    return occurrences.set_column(place, "passage", pa.array(passages.astype(np.uint32)))
