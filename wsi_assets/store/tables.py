"""Writing and reading the Parquet tables, and their columns as arrays."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from wsi_assets.errors import StorageError

BUCKETS = 32
"""Lemmas fall into this many fixed groups, each one unit of induction."""
PASSAGES_PER_GROUP = 256
OCCURRENCES_PER_GROUP = 32_768

# Measured on real shards. Every other column does best with a dictionary.
_ENCODINGS = {
    **dict.fromkeys(["lemma", "key"], "DELTA_BYTE_ARRAY"),
    **dict.fromkeys(["first_row", "document"], "DELTA_BINARY_PACKED"),
    **dict.fromkeys(["text", "hash", "sketch", "substitutes", "profile"], "PLAIN"),
    "typical.list.element": "PLAIN",
    **dict.fromkeys(
        ["passage", "start", "anchors.list.element", "representatives.list.element"],
        "BYTE_STREAM_SPLIT",
    ),
}

_WORTH_MORE_EFFORT = ["substitutes", "lemma"]

NO_SUBSTITUTE = 0
"""The substitute id that fills the row of a word which has none, and so gets no sense tag."""


def bucket_of(lemma: str) -> int:
    return zlib.crc32(lemma.encode()) % BUCKETS


def writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    leaves = [f"{f.name}.list.element" if pa.types.is_nested(f.type) else f.name for f in schema]
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        compression_level={leaf: 9 for leaf in leaves if leaf in _WORTH_MORE_EFFORT},
        use_dictionary=[leaf for leaf in leaves if leaf not in _ENCODINGS],
        column_encoding={leaf: _ENCODINGS[leaf] for leaf in leaves if leaf in _ENCODINGS},
        write_statistics=["lemma", "key"],
        write_page_checksum=True,
    )


def write_table(path: Path, table: pa.Table, rows_per_group: int = 16_384) -> None:
    with writer(path, table.schema) as file:
        file.write_table(table, rows_per_group)


def reader(path: Path) -> pq.ParquetFile:
    # pq.read_table would import the datasets machinery, which takes longer than most reads.
    try:
        return pq.ParquetFile(path, page_checksum_verification=True)
    except pa.ArrowInvalid as error:
        raise StorageError(
            f"{path} is damaged. To repair it, run its corpus with --verify."
        ) from error


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    with reader(path) as file:
        return unpacked(file.read(columns, use_threads=False))


def read_rows(
    path: Path,
    rows: NDArray[np.integer],
    columns: Sequence[str] | None = None,
    without: Sequence[str] = (),
) -> pa.Table:
    """These rows in this order, reading only the row groups that hold them."""
    with reader(path) as file:
        columns = [name for name in columns or file.schema_arrow.names if name not in without]
        return take_rows(file, group_sizes(file.metadata), rows, columns)


def group_sizes(footer: pq.FileMetaData) -> NDArray[np.int64]:
    return np.array([footer.row_group(n).num_rows for n in range(footer.num_row_groups)], np.int64)


def take_rows(
    file: pq.ParquetFile,
    sizes: NDArray[np.int64],
    rows: NDArray[np.integer],
    columns: Sequence[str],
) -> pa.Table:
    group = np.searchsorted(np.cumsum(sizes) - sizes, rows, "right") - 1
    wanted = np.zeros(len(sizes), bool)
    wanted[group] = True
    skipped = np.cumsum(sizes * ~wanted)
    table = file.read_row_groups(np.flatnonzero(wanted).tolist(), columns, use_threads=False)
    return unpacked(table.take(rows - skipped[group]))


def packed(occurrences: pa.Table) -> pa.Table:
    """With each row's substitutes as bytes, which zstd shrinks by a quarter more than a list.

    The low 16 bits of each id come first, big-endian. Then come the high 8, which are mostly 0.
    """
    ids = to_matrix(occurrences["substitutes"])
    stored = np.hstack([ids.astype(">u2").view(np.uint8), (ids >> 16).astype(np.uint8)])
    return _with_substitutes(occurrences, stored)


def unpacked(table: pa.Table) -> pa.Table:
    if "substitutes" not in table.column_names or pa.types.is_nested(table["substitutes"].type):
        return table
    stored = to_matrix(table["substitutes"])
    low, high = np.hsplit(stored, [stored.shape[1] // 3 * 2])
    return _with_substitutes(table, high.astype(np.uint32) << 16 | low.view(">u2"))


def _with_substitutes(table: pa.Table, matrix: NDArray[Any]) -> pa.Table:
    place = table.schema.get_field_index("substitutes")
    return table.set_column(place, "substitutes", from_matrix(matrix))


def expand_ranges(starts: NDArray[np.integer], counts: NDArray[np.integer]) -> NDArray[np.int64]:
    """`starts[0], starts[0] + 1, ...` for `counts[0]` values, then the same for the next range."""
    counts = counts.astype(np.int64)
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def run_bounds(values: NDArray[Any]) -> NDArray[np.int64]:
    """Where each run of equal values starts, and then the length of `values`."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.concatenate([[0], changes, [len(values)]] if len(values) else [[0]])


def to_matrix(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column of fixed-size lists or byte strings as a (rows, size) array."""
    array = column.combine_chunks()
    if pa.types.is_fixed_size_binary(array.type):
        width = array.type.byte_width
        data = np.frombuffer(array.buffers()[1], np.uint8, len(array) * width, array.offset * width)
        return data.reshape(-1, width)
    return array.flatten().to_numpy().reshape(-1, array.type.list_size)


def from_matrix(matrix: NDArray[Any]) -> pa.Array:
    rows, width = matrix.shape
    if matrix.dtype == np.uint8:
        return pa.Array.from_buffers(pa.binary(width), rows, [None, pa.py_buffer(matrix.ravel())])
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), width)
