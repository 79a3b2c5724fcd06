"""Comparing the parts of one corpus: sense shares by year or column, and a ranking of words."""

from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.index.search_index import postings_file
from wsi_assets.parallel import in_threads
from wsi_assets.query.contrasts import Cells, Floats, differences, most_telling, ranked, typical
from wsi_assets.query.groups import NO_GROUP, Groups
from wsi_assets.query.result import Result
from wsi_assets.query.senses import Described, senses_of, with_examples
from wsi_assets.query.terms import UNTAGGED, Term, lemma_term, parse_term
from wsi_assets.senses.inventory import SENSES
from wsi_assets.store import tables

SHARES = pa.schema(
    {"group": pa.string(), "sense": pa.string(), "count": pa.int64(), "share": pa.float64()}
)
_ROWS_AT_ONCE = 1_000_000


def shares(result: Result, word: str, by: str) -> dict[str, Any]:
    """The count and share of each sense in each group. `left_out` counts the uses in no group."""
    groups, term = Groups.by(result, by), parse_term(result, word)
    if term.sense is not None:
        term = lemma_term(result, term.lemma)
    senses = senses_of(result, term)
    described = {"by": by, "word": term.lemma, "senses": with_examples(result, term, senses)}
    return described | _shares(result, groups, term, senses)


def _shares(result: Result, groups: Groups, term: Term, senses: Described) -> dict[str, Any]:
    numbers, described = list(senses), list(senses.values())
    passage, sense = (term.occurrences[name].to_numpy() for name in ("passage", "sense"))
    group = groups.of_document[result.search_index.documents_of(passage)].astype(np.int64)
    kept, width = (group != NO_GROUP) & (sense != UNTAGGED), max(numbers) + 1
    counts = np.bincount((group * width + sense)[kept], minlength=len(groups.names) * width)
    return {
        "groups": [
            {
                "group": name,
                "count": sum(row),
                "senses": [
                    {"sense": each["sense"], "count": count, "share": round(count / sum(row), 4)}
                    for each, count in zip(described, row, strict=True)
                ],
            }
            for name, row in zip(
                groups.names, counts.reshape(-1, width)[:, numbers].tolist(), strict=True
            )
            if any(row)
        ],
        "left_out": sum(each["count"] for each in described) - int(kept.sum()),
    }


def differing_words_by(result: Result, by: str, limit: int = 20) -> list[dict[str, Any]]:
    groups = Groups.by(result, by)
    buckets = in_threads(partial(_bucket, result, groups, result.merges()), range(tables.BUCKETS))
    names, tests = zip(*buckets, strict=True)
    lemmas, scores = list(chain(*names)), differences(np.hstack(tests))
    return ranked(lemmas, scores, limit, partial(_contrast, result, groups))


def _bucket(
    result: Result, groups: Groups, merges: dict[str, dict[int, int]], bucket: int
) -> tuple[list[str], Floats]:
    """The bucket's lemmas that have several senses, and their `Cells.tests`.

    A document counts once, shared among its senses, since its uses of a word are not independent.
    """
    stored = tables.read_table(result.folders("sense_buckets")[bucket] / SENSES, ["lemma"])
    counted = stored["lemma"].value_counts()
    lemmas = counted.field("values").filter(pc.greater(counted.field("counts"), 1))
    names = lemmas.to_pylist()
    moves = [(n, *move) for n, name in enumerate(names) for move in merges.get(name, {}).items()]
    parts = [Cells(*np.empty((4, 0), np.int64))]
    with tables.reader(result.folders("search_index")[0] / postings_file(bucket)) as file:
        for rows in file.iter_batches(_ROWS_AT_ONCE, columns=["lemma", "passage", "sense"]):
            rows = rows.set_column(0, "lemma", pc.index_in(rows["lemma"], lemmas)).drop_null()
            word, passage, sense = (each.to_numpy().astype(np.int64) for each in rows.columns)
            document = result.search_index.documents_of(passage)
            uses = np.diff(tables.run_bounds(word << 32 | document))
            columns = word, groups.of_document[document].astype(np.int64), sense
            kept = columns[1] != NO_GROUP
            weight = np.repeat(1 / uses, uses)
            parts.append(Cells.summed(*(column[kept] for column in (*columns, weight))))
    word, group, sense, count = map(np.concatenate, zip(*parts, strict=True))
    for own, merged, shown in moves:
        sense[(word == own) & (sense == merged)] = shown
    present, word = np.unique(word, return_inverse=True)
    return [names[each] for each in present], Cells.summed(word, group, sense, count).tests()


def _contrast(result: Result, groups: Groups, lemma: str) -> dict[str, Any]:
    described = senses_of(result, term := lemma_term(result, lemma))
    rows, senses = _shares(result, groups, term, described)["groups"], list(described.values())
    counts = np.array([[each["count"] for each in row["senses"]] for row in rows])
    return {
        "count": int(counts.sum()),
        "contrast": [
            typical(rows[row]["group"], senses[sense], rows[row]["senses"][sense]["share"])
            for row, sense in most_telling(counts)
        ],
    }
