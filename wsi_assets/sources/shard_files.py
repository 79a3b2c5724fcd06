"""Write a shard's documents and passages as they come."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.sources.passages import split_passages, text_hash
from wsi_assets.sources.versions import Record
from wsi_assets.store import schemas, tables

_MARKUP = r"\{\{|\}\}|\[\[|\]\]|</[a-z]+>|<ref\b"
_DOCUMENTS_PER_GROUP = 4096


def write_shard(folder: Path, records: Iterable[Record]) -> tuple[Counter[str], list[Record]]:
    """Returns the counts, with the passages that hold markup as `marked`, and a few passages."""
    counts = Counter(documents=0, passages=0, characters=0, marked=0)
    preview: list[Record] = []
    with tables.writer(folder / "passages.parquet", schemas.PASSAGES) as file:
        rows = _passages(folder, records, counts)
        for group in batched(rows, tables.PASSAGES_PER_GROUP, strict=False):
            batch = pa.record_batch(list(zip(*group, strict=True)), schemas.PASSAGES)
            file.write_batch(batch)
            counts["marked"] += pc.match_substring_regex(batch["text"], _MARKUP).true_count
            preview = preview or [
                {"document": row["document_id"], "passage": row["text"][:200]}
                for row in batch.to_pylist()[:: len(batch) // 5 + 1]
            ]
    return counts, preview


def _passages(
    folder: Path, records: Iterable[Record], counts: Counter[str]
) -> Iterator[tuple[object, ...]]:
    """Rows of `PASSAGES`. The documents are written on the way."""
    documents: list[Record] = []
    with tables.writer(folder / "documents.parquet", schemas.DOCUMENTS) as file:
        for record in records:
            for offset, text, gap in split_passages(record.pop("text")):
                yield counts["passages"], record["id"], offset, text, gap, text_hash(text)
                counts["passages"] += 1
                counts["characters"] += len(text)
            documents.append(record)
            counts["documents"] += 1
            if len(documents) == _DOCUMENTS_PER_GROUP:
                file.write_table(pa.Table.from_pylist(documents, schemas.DOCUMENTS))
                documents.clear()
        if documents:
            file.write_table(pa.Table.from_pylist(documents, schemas.DOCUMENTS))
