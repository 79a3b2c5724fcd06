"""Finding the passages that hold a sense, a lemma, or several of them."""

from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.errors import QueryError
from wsi_assets.query.result import Result
from wsi_assets.query.terms import content_words, parse_term
from wsi_assets.store import tables

HITS = pa.schema(
    {
        "document_id": pa.string(),
        "text": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "sense": pa.string(),
        "confidence": pa.float64(),
    }
)


def search(result: Result, query: str, limit: int) -> list[dict[str, Any]]:
    """The occurrences of the first term, in passages that also hold all the others."""
    if limit < 1 or not query.split():
        raise QueryError("Give a word or a sense to search for, and a limit of at least 1.")
    words, compounds = [], []
    for typed in query.split():
        if typed.endswith("@"):
            raise QueryError(f"Choose a sense for {typed} from those of {typed[:-1]}.")
        parts = [] if "@" in typed else content_words(result, typed)
        words += parts or [typed]
        if parts and "-" in typed.strip("-"):
            compounds.append(typed)
    first, *others = terms = [parse_term(result, word) for word in words]
    hits: list[dict[str, Any]] = []
    for shard in sorted(set.intersection(*(set(term.rows) for term in terms))):
        found = first.occurrences(result, shard)
        if others:
            passages = [term.occurrences(result, shard)["passage"].to_numpy() for term in others]
            found = found.filter(np.isin(found["passage"], reduce(np.intersect1d, passages)))
        for compound in compounds:
            path = result.shards[shard].corpus / "passages.parquet"
            texts = tables.read_rows(path, found["passage"].to_numpy(), ["text"])["text"]
            found = found.filter(pc.match_substring(texts, compound, ignore_case=True))
        hits += in_context(result, shard, first.lemma, found[: limit - len(hits)])
        if len(hits) == limit:
            break
    return hits


def in_context(result: Result, shard: int, lemma: str, found: pa.Table) -> list[dict[str, Any]]:
    """Rows of `HITS` for some of `Term.occurrences`."""
    path = result.shards[shard].corpus / "passages.parquet"
    passages = tables.read_rows(path, found["passage"].to_numpy(), ["document_id", "text"])
    return [
        passage
        | {
            "start": row["start"],
            "end": row["start"] + row["length"],
            "sense": None if row["sense"] is None else f"{lemma}@{row['sense']}",
            "confidence": None if row["sense"] is None else row["confidence"] / 100,
        }
        for passage, row in zip(passages.to_pylist(), found.to_pylist(), strict=True)
    ]


def excerpt(hit: dict[str, Any], reach: int) -> tuple[str, str, str]:
    """What comes before the hit, the hit, and what follows: whole words, on one line."""
    text, start, end = hit["text"], hit["start"], hit["end"]
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = "…" + before.split(" ", 1)[-1]
    if end + reach < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return before.replace("\n", " "), text[start:end], after.replace("\n", " ")
