"""Describing a word's senses: how common each is, its representatives, and examples."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from wsi_assets.errors import QueryError
from wsi_assets.query.result import Result
from wsi_assets.query.search import excerpt, in_context
from wsi_assets.query.terms import Term, parse_term
from wsi_assets.store import tables

REPRESENTATIVES = 10
EXAMPLES = 3
_CANDIDATES = 2000


def sense_counts(result: Result, term: Term) -> dict[int, int]:
    """The count of each sense of the term's lemma, commonest first."""
    files = [str(result.shards[shard].tags / "counts.parquet") for shard in term.rows]
    query = """
        SELECT sense, sum(count) FROM read_parquet(?, hive_partitioning = false)
        WHERE lemma = ? GROUP BY sense ORDER BY 2 DESC, sense
    """
    return dict(result.index.sql(query, files, term.lemma))


def describe_senses(result: Result, word: str) -> list[dict[str, Any]]:
    term = parse_term(result, word)
    senses = result.inventory.representatives(term.lemma)
    if not senses:
        raise QueryError(
            f'"{term.lemma}" has no senses: the model cuts it into pieces, and the method'
            f' "{result.settings["method"]}" skips such words. It can still be searched for.'
        )
    counts = sense_counts(result, term)
    counts = {number: count for number, count in counts.items() if term.sense in (None, number)}
    candidates = _candidates(result, term, counts)
    return [
        {
            "sense": f"{term.lemma}@{number}",
            "count": count,
            "representatives": [
                result.substitute_names[each] for each in senses[number][:REPRESENTATIVES]
            ],
            "examples": _examples(result, term.lemma, candidates[number]),
        }
        for number, count in counts.items()
    ]


def _candidates(result: Result, term: Term, counts: dict[int, int]) -> dict[int, pa.Table]:
    """Occurrences of each sense, from as few shards as give enough of them all."""
    found: list[pa.Table] = []
    seen: Counter[int] = Counter()
    for shard in term.rows:
        rows = term.occurrences(result, shard).drop_null()
        found.append(rows.append_column("shard", pa.array(np.full(len(rows), shard))))
        seen.update(rows["sense"].to_numpy().tolist())
        if all(seen[number] >= min(count, 10 * EXAMPLES) for number, count in counts.items()):
            break
    rows = pa.concat_tables(found)
    return {n: rows.filter(rows["sense"].to_numpy() == n)[:_CANDIDATES] for n in counts}


def _examples(result: Result, lemma: str, candidates: pa.Table) -> list[str]:
    """Typical occurrences that differ from each other, judged by the substitutes they share."""
    shards, rows = candidates["shard"].to_numpy(), candidates["row"].to_numpy()
    substitutes = np.concatenate(
        [
            tables.to_matrix(
                tables.read_rows(
                    result.index.occurrences_file(shard), rows[shards == shard], ["substitutes"]
                )["substitutes"]
            )
            for shard in np.unique(shards)
        ]
    )
    typical = np.bincount(substitutes.ravel())[substitutes].mean(1)
    merit = typical / typical.max() * (1 + candidates["confidence"].to_numpy()) / 100
    passages = shards << 32 | candidates["passage"].to_numpy()
    examples: list[str] = []
    while len(examples) < EXAMPLES and merit.max() > 0:
        best = int(merit.argmax())
        (hit,) = in_context(result, shards[best], lemma, candidates[best : best + 1])
        if (example := "".join(excerpt(hit, 90))) not in examples:
            examples.append(example)
        merit *= 1 - 0.6 * np.isin(substitutes, substitutes[best]).mean(1)
        # Passages that lie close together are mostly from one document.
        merit[abs(passages - passages[best]) < 30] *= 0.6
        merit[passages == passages[best]] = 0
    return examples
