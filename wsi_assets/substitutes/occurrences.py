"""Writing a shard's occurrences in runs that are each sorted by lemma."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wsi_assets.store import tables
from wsi_assets.substitutes.detail import SKETCH_BYTES, Detail

ROWS_PER_RUN = 1_000_000
_FEWEST_IN_A_GROUP = 6000

_RANGES = pa.schema(
    {"lemma": pa.string(), "bucket": pa.uint8(), "first_row": pa.int64(), "count": pa.int64()}
)


def occurrence_schema(detail: Detail) -> pa.Schema:
    columns = {"lemma": pa.string(), "passage": pa.uint32(), "start": pa.uint32()}
    columns |= {"length": pa.uint8(), "substitutes": pa.list_(pa.uint32(), detail.substitutes)}
    if detail.sketched:
        columns |= {"letter_case": pa.int8(), "pieces": pa.uint8()}
        columns |= {"sketch": pa.binary(SKETCH_BYTES)}
    return pa.schema(columns)


def narrowed(occurrences: pa.Table, detail: Detail) -> pa.Table:
    """What the model pass would have given at `detail`, from what it gave at that or more."""
    if "pieces" in occurrences.column_names and not detail.sketched:
        wanted = occurrences["pieces"].to_numpy() <= detail.max_pieces
        best = tables.to_matrix(occurrences["substitutes"])[:, : detail.substitutes]
        occurrences = occurrences.drop_columns("substitutes").append_column(
            "substitutes", tables.from_matrix(best * wanted[:, None])
        )
    schema = occurrence_schema(detail)
    return occurrences.select(schema.names).cast(schema)


class OccurrenceWriter:
    """Writes `occurrences.parquet`, and `ranges.parquet` with the rows of each lemma.

    A thread sorts and writes each run while the model makes the next, which also bounds memory.
    """

    def __init__(self, folder: Path, detail: Detail) -> None:
        self.rows = self.without_substitutes = 0
        self._folder = folder
        stored = tables.packed(occurrence_schema(detail).empty_table()).schema
        self._file = tables.writer(folder / "occurrences.parquet", stored)
        self._waiting: list[pa.Table] = []
        self._ranges = [_RANGES.empty_table()]
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None

    def add(self, occurrences: pa.Table) -> None:
        firsts = tables.to_matrix(occurrences["substitutes"])[:, 0]
        self.without_substitutes += int((firsts == tables.NO_SUBSTITUTE).sum())
        self._waiting.append(tables.packed(occurrences))
        if sum(map(len, self._waiting)) >= ROWS_PER_RUN:
            self._start_run()

    def __enter__(self) -> "OccurrenceWriter":
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._file, self._thread:
            if error is None:
                self._start_run()
                self._wait()
                tables.write_table(self._folder / "ranges.parquet", pa.concat_tables(self._ranges))

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()

    def _start_run(self) -> None:
        self._wait()
        run, self._waiting = self._waiting, []
        if sum(map(len, run)):
            self._writing = self._thread.submit(self._write_run, pa.concat_tables(run))

    def _write_run(self, run: pa.Table) -> None:
        run = run.combine_chunks()
        coded = run["lemma"].chunk(0).dictionary_encode()
        buckets = [tables.bucket_of(lemma) for lemma in coded.dictionary.to_pylist()]
        lemmas = pa.table({"lemma": coded.dictionary, "bucket": pa.array(buckets, pa.uint8())})
        order = pc.sort_indices(lemmas, [("bucket", "ascending"), ("lemma", "ascending")])
        rank = np.argsort(order.to_numpy())[coded.indices.to_numpy()]
        run = run.take(_sorted_rows(rank, run["passage"].to_numpy(), run["start"].to_numpy()))
        counts = np.bincount(rank)
        # Row groups end where buckets do, so that inducing a bucket reads little else.
        ends = np.cumsum(np.bincount(np.sort(buckets), counts)).astype(int)
        written = 0
        for end in ends.tolist():
            if end - written >= _FEWEST_IN_A_GROUP or written < end == len(run):
                self._file.write_table(run[written:end], 2 * tables.OCCURRENCES_PER_GROUP)
                written = end

        first_rows = self.rows + np.cumsum(counts) - counts
        self._ranges.append(pa.table([*lemmas.take(order).columns, first_rows, counts], _RANGES))
        self.rows += len(run)


def _sorted_rows(
    rank: NDArray[np.int64], passage: NDArray[np.uint32], start: NDArray[np.uint32]
) -> NDArray[np.int64]:
    """The order by these three. Far quicker than `lexsort`, as rows come nearly in text order."""
    in_text = np.argsort(passage.astype(np.uint64) << 32 | start, kind="stable")
    return in_text[np.sort(rank[in_text] << 32 | np.arange(len(rank))) & 0xFFFFFFFF]
