"""Searching: pages of hits in their passages, and counts."""

from typing import Any

import pyarrow as pa

from wsi_assets.query.filters import Where, passage_filter
from wsi_assets.query.matching import Query
from wsi_assets.query.result import Result
from wsi_assets.query.terms import UNTAGGED

Hit = dict[str, Any]
Date = str | int | None

HITS = pa.schema(
    {
        "document_id": pa.string(),
        "title": pa.string(),
        "date": pa.string(),
        "text": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "sense": pa.string(),
        "label": pa.string(),
        "confidence": pa.float64(),
        "highlights": pa.list_(pa.list_(pa.int64())),
    }
)


def page(
    result: Result,
    query: str,
    limit: int = 20,
    offset: int = 0,
    *,
    since: Date = None,
    until: Date = None,
    where: Where = None,
) -> tuple[list[Hit], int | None]:
    """The occurrences of the first content word, in passages that also hold all other terms.

    With them comes how many there are in all, unless telling would mean reading more text.
    """
    parsed, hits, seen = Query.parse(result, query), [], 0
    for found in parsed.matches(result, passage_filter(result, since, until, where)):
        first, last = (min(max(0, n - seen), len(found)) for n in (offset, offset + limit))
        hits += _hits(result, parsed, found[first:last]) if first < last else []
        seen += len(found)
        if parsed.patterns and seen > offset + limit:
            return hits, None
    return hits, seen


def count(
    result: Result, query: str, *, since: Date = None, until: Date = None, where: Where = None
) -> int:
    passes = passage_filter(result, since, until, where)
    return sum(map(len, Query.parse(result, query).matches(result, passes)))


def _hits(result: Result, query: Query, found: pa.Table) -> list[Hit]:
    passages, lemma = found["passage"].to_numpy(), query.terms[0].lemma if query.terms else ""
    read = found if "text" in found.column_names else result.passages(passages, ["text"])
    texts = read["text"].to_pylist()
    numbers = result.search_index.documents_of(passages)
    documents = result.documents(numbers, ["id", "title", "date"]).to_pylist()
    labels = result.labels(lemma)
    return [
        {
            "document_id": document["id"],
            "title": document["title"],
            "date": document["date"],
            "text": text,
            "start": row["start"],
            "end": row["start"] + row["length"],
            "sense": None if row["sense"] == UNTAGGED else f"{lemma}@{row['sense']}",
            "label": labels.get(row["sense"]),
            "confidence": None if row["sense"] == UNTAGGED else row["confidence"] / 100,
            "highlights": query.highlights(row["passage"], text),
        }
        for row, text, document in zip(found.to_pylist(), texts, documents, strict=True)
    ]


def surroundings(text: str, start: int, end: int, reach: int) -> tuple[int, int]:
    """The stretch of whole words that reaches about this far on each side."""
    first = 0 if start <= reach else text.find(" ", start - reach, start) + 1 or start - reach
    last = len(text) if end + reach >= len(text) else text.rfind(" ", end, end + reach)
    return first, end + reach if last < 0 else last
