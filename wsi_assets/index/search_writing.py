"""Writing the search index: the tags of all the shards by lemma, and what the filters need."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.lib.format import open_memmap
from numpy.typing import NDArray

from wsi_assets.index import search_index as layout
from wsi_assets.index.database import Index, Ranges
from wsi_assets.parallel import in_threads
from wsi_assets.store import schemas, tables
from wsi_assets.store.outputs import Output, Report
from wsi_assets.store.sql import parquet_files, scratch_database

_SUGGESTED_LEMMAS = 50_000
_ROWS_PER_GROUP = 16_384


def write_search_index(
    index: Index, texts: Sequence[Output], tags: Sequence[Output], folder: Path
) -> Report:
    passages, documents = (
        np.cumsum([0, *(text.manifest.counts[kind] for text in texts)]).tolist()
        for kind in ("passages", "documents")
    )

    def write_bucket(bucket: int) -> int:
        ranges = index.ranges(bucket)
        postings, lemmas = _postings(index, ranges, tags, passages), ranges.lemmas
        with tables.writer(folder / layout.postings_file(bucket), schemas.POSTINGS) as file:
            for start in range(0, len(postings), _ROWS_PER_GROUP):
                group = postings[start : start + _ROWS_PER_GROUP]
                file.write_table(group.set_column(0, "lemma", lemmas.take(group["place"])))
        return len(postings)

    occurrences = sum(in_threads(write_bucket, range(tables.BUCKETS)))
    has_dates = _write_arrays(texts, passages, documents, folder)
    columns = _write_fields(texts, documents, folder)
    commonest = index.sql(
        "SELECT lemma FROM lemmas ORDER BY occurrences DESC, lemma LIMIT ?", _SUGGESTED_LEMMAS
    )
    tables.write_table(folder / layout.COMMONEST, pa.table({"lemma": [n for (n,) in commonest]}))
    return Report(
        counts={"occurrences": occurrences},
        details={
            "first_passages": passages,
            "first_documents": documents,
            "columns": columns,
            "has_dates": has_dates,
        },
    )


def _postings(
    index: Index, ranges: Ranges, tags: Sequence[Output], passages: list[int]
) -> pa.Table:
    """`POSTINGS`, but with each lemma's place in the bucket's list where its name would be."""
    parts = [schemas.POSTINGS.set(0, pa.field("place", pa.uint32())).empty_table()]
    for shard, rows, places in ranges.rows():
        found = tables.read_rows(
            index.occurrences_file(shard), rows, ["passage", "start", "length"]
        )
        tagged = tables.read_rows(tags[shard] / "tags.parquet", rows)
        passage = found["passage"].to_numpy() + passages[shard]
        columns = [places.astype(np.uint32), passage, *found.columns[1:], *tagged.columns]
        parts.append(pa.table(columns, schema=parts[0].schema))
    postings = pa.concat_tables(parts).combine_chunks()
    del parts
    keys = postings["place"].to_numpy().astype(np.uint64) << 32 | postings["passage"].to_numpy()
    return postings.take(np.argsort(keys, kind="stable"))


def _write_arrays(
    texts: Sequence[Output], passages: list[int], documents: list[int], folder: Path
) -> bool:
    """Write the arrays of passages and documents. Returns whether any document has a date."""
    owners = open_memmap(folder / layout.OWNERS, "w+", np.uint32, (passages[-1],))
    hashes = open_memmap(folder / layout.HASHES, "w+", np.uint32, (passages[-1],))
    days = open_memmap(folder / layout.DAYS, "w+", np.int32, (2, documents[-1]))
    for shard, text in enumerate(texts):
        own = slice(passages[shard], passages[shard + 1])
        stored = tables.read_table(text / "passages.parquet", ["offset", "hash"])
        owners[own] = documents[shard] + np.cumsum(stored["offset"].to_numpy() == 0) - 1
        hashes[own] = stored["hash"].to_numpy()
        dates = tables.read_table(text / "documents.parquet", ["date"])["date"]
        days[:, documents[shard] : documents[shard + 1]] = _days(dates)
    for array in (owners, hashes, days):
        array.flush()
    return bool(days[0].max() > layout.UNDATED[0])


def _days(dates: pa.ChunkedArray) -> NDArray[np.int32]:
    """(2, dates): the first and last day of each."""
    coded = dates.combine_chunks().dictionary_encode()
    periods = [*map(layout.days_of, coded.dictionary.to_pylist()), layout.UNDATED]
    return np.array(periods, np.int32)[coded.indices.fill_null(-1).to_numpy()].T


def _write_fields(texts: Sequence[Output], documents: list[int], folder: Path) -> list[str]:
    """Returns the names of the user's columns."""
    source = parquet_files([text / "documents.parquet" for text in texts])
    query = f"""
        SELECT {layout.FIELD_KEY} AS key, document FROM (
            SELECT unnest(map_keys(fields)) AS name, unnest(map_values(fields)) AS value,
                ({documents}[file_index::INTEGER + 1] + file_row_number)::UINTEGER AS document
            FROM {source}
        ) WHERE value IS NOT NULL ORDER BY key, document
    """
    with scratch_database(folder) as database:
        with tables.writer(folder / layout.FIELDS, schemas.FIELDS) as file:
            for batch in database.sql(query).to_arrow_reader(_ROWS_PER_GROUP):
                file.write_batch(batch)
        names = database.sql(f"SELECT DISTINCT unnest(map_keys(fields)) FROM {source} ORDER BY 1")
        return [name for (name,) in names.fetchall()]
