"""The index file. It holds row ranges, not rows, so it stays small and is quick to rebuild."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.store.outputs import Output
from wsi_assets.store.sql import literal, parquet_files, scratch_database
from wsi_assets.store.tables import expand_ranges, run_bounds

FILE = "index.duckdb"


def create_index(
    path: Path, texts: Sequence[Output], shards: Sequence[Output], lexicon: Output
) -> None:
    def each_shard(outputs: Sequence[Output], name: str) -> str:
        return parquet_files(output / name for output in outputs)

    with scratch_database(path.parent) as database:
        database.execute(
            f"""
            ATTACH {literal(path)} AS written (BLOCK_SIZE 32768, STORAGE_VERSION 'v1.4.0');
            USE written;
            CREATE TABLE ranges AS
                SELECT lemma, bucket, file_index::USMALLINT AS shard,
                    first_row::UINTEGER AS first_row, count::UINTEGER AS count
                FROM {each_shard(shards, "ranges.parquet")}
                ORDER BY bucket, lemma, shard, first_row;
            CREATE MACRO substitute_ids(stored) AS [
                ('0x' || substr(hex(stored), octet_length(stored) // 3 * 4 + 2 * i + 1, 2)
                    || substr(hex(stored), 4 * i + 1, 4))::UINTEGER
                FOR i IN range(octet_length(stored) // 3)
            ];
            CREATE VIEW lemmas AS
                SELECT lemma, sum(count)::BIGINT AS occurrences FROM ranges GROUP BY lemma;
            CREATE VIEW postings AS
                SELECT file_index AS shard, file_row_number AS row,
                    * REPLACE (substitute_ids(substitutes) AS substitutes)
                FROM {each_shard(shards, "occurrences.parquet")};
            CREATE VIEW passages AS
                SELECT file_index AS shard, * FROM {each_shard(texts, "passages.parquet")};
            CREATE VIEW vocabulary AS
                SELECT id, lemma FROM {each_shard([lexicon], "vocabulary.parquet")};
            """
        )
        database.execute(
            "CREATE TABLE shards AS SELECT unnest(range(len($1))) AS shard,"
            " unnest($1) AS corpus, unnest($2) AS substitutes",
            [[text.key for text in texts], [shard.key for shard in shards]],
        )


class Ranges(NamedTuple):
    """Where a bucket's occurrences lie, in file order."""

    shard: NDArray[np.int64]
    first_row: NDArray[np.int64]
    length: NDArray[np.int64]
    place: NDArray[np.int64]
    """Of the lemma, in `lemmas`."""
    lemmas: pa.Array
    """The bucket's, sorted."""

    def rows(self) -> Iterator[tuple[int, NDArray[np.int64], NDArray[np.int64]]]:
        """Each shard, its rows, and each row's lemma."""
        bounds = run_bounds(self.shard)
        for span in map(slice, bounds[:-1], bounds[1:], strict=True):
            rows = expand_ranges(self.first_row[span], self.length[span])
            yield int(self.shard[span.start]), rows, np.repeat(self.place[span], self.length[span])


class Index:
    """An index file, open for reading. `root` is its corpus's folder."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._database = duckdb.connect(folder / FILE, read_only=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def sql(self, query: str, *parameters: object) -> list[Any]:
        return self._database.cursor().execute(query, parameters).fetchall()

    def passages_file(self, shard: int) -> Path:
        return self._root / self._shards[shard][0] / "passages.parquet"

    def occurrences_file(self, shard: int) -> Path:
        return self._root / self._shards[shard][1] / "occurrences.parquet"

    @cached_property
    def _shards(self) -> list[tuple[str, str]]:
        return self.sql("SELECT corpus, substitutes FROM shards ORDER BY shard")

    def ranges(self, bucket: int) -> Ranges:
        # DuckDB keeps the order that the table was written in, which is by lemma.
        query = f"SELECT lemma, shard, first_row, count FROM ranges WHERE bucket = {bucket:d}"
        found = self._database.cursor().sql(query).to_arrow_table()
        coded = found["lemma"].combine_chunks().dictionary_encode()
        shard, first_row, *others = (
            column.to_numpy().astype(np.int64) for column in (*found.columns[1:], coded.indices)
        )
        order = np.argsort(shard << 32 | first_row)
        length, place = (column[order] for column in others)
        return Ranges(shard[order], first_row[order], length, place, coded.dictionary)
