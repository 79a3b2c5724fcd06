"""Parsing one source file, once, into records sorted by the shard that they belong to."""

import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from wsi_assets.sources.discovery import SourceFile
from wsi_assets.sources.document import Columns, Document
from wsi_assets.sources.formats import read_documents
from wsi_assets.store import tables
from wsi_assets.store.outputs import Output, Report, produce

PARSED = "parsed"
_CHARACTERS_PER_BATCH = 8_000_000
_RECORDS = pa.schema(
    [
        ("shard", pa.uint16()),
        ("position", pa.int64()),
        *tables.DOCUMENTS,
        ("text", pa.string()),
        ("version", pa.int32()),
        ("dropped", pa.string()),
    ]
)


def shard_of(document_id: str, shards: int) -> int:
    """Deal numeric ids round the shards in blocks, and hash the others.

    Blocks grow with the id, so a day of new PMIDs (blocks of 1,024) touches few shards,
    while a table numbered from 1 still spreads evenly.
    """
    if document_id.isascii() and document_id.isdigit() and len(document_id) < 19:
        number = int(document_id)
        return (number >> max(0, number.bit_length() - 16)) % shards
    return zlib.crc32(document_id.encode()) % shards


def parse_file(
    root: Path, file: SourceFile, stamp: list[Any], columns: Columns, shards: int
) -> Output:
    """`stamp` stands for the file's bytes and the readers' version."""
    inputs = {"file": stamp, "name": file.name, "columns": repr(columns), "shards": shards}
    return produce(root, PARSED, inputs, lambda folder: _write(folder, file, columns, shards))


def _write(folder: Path, file: SourceFile, columns: Columns, shards: int) -> Report:
    reasons: Counter[str | None] = Counter()
    digests: dict[int, Any] = defaultdict(lambda: hashlib.blake2b(digest_size=10))
    unsorted = folder / "unsorted.arrow"
    with pa.ipc.new_stream(unsorted, _RECORDS) as spill:
        for batch in _batches(read_documents(file, columns)):
            rows = []
            for document in batch:
                shard = shard_of(document.id, shards)
                described = (document.id, document.title, document.date, document.fields)
                state = (len(document.text), document.version, document.dropped)
                digests[shard].update(f"{described}{state}{document.text}".encode())
                rows.append((shard, reasons.total(), *described, document.text, *state[1:]))
                reasons[document.dropped] += 1
            spill.write_batch(pa.record_batch(list(zip(*rows, strict=True)), _RECORDS))

    limits: dict[str, Any] = {"memory_limit": "2GB", "temp_directory": str(folder / "spill")}
    with pa.ipc.open_stream(unsorted) as records, duckdb.connect(config=limits) as database:
        database.from_arrow(records).order("shard, position").write_parquet(
            str(folder / "records.parquet"), compression="zstd", row_group_size=2048
        )
    unsorted.unlink()
    return Report(
        counts={"records": reasons.total(), "with_text": reasons[None]},
        dropped={reason: count for reason, count in reasons.items() if reason},
        details={"shards": {shard: digest.hexdigest() for shard, digest in digests.items()}},
    )


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 200
        if size > _CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
