"""Comparing two corpora: the senses that a word has in each, and the words that differ most."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.errors import QueryError
from wsi_assets.parallel import cores
from wsi_assets.query.contrasts import Cells, Floats, differences, most_telling, ranked, typical
from wsi_assets.query.meanings import ALIKE, Matching
from wsi_assets.query.result import Result
from wsi_assets.query.senses import REPRESENTATIVES, senses_of, with_examples
from wsi_assets.query.terms import lemma_term, parse_term
from wsi_assets.senses.inventory import SENSES

# A score is the mean over these, so that senses which only just fail to match count for little.
_THRESHOLDS = np.linspace(ALIKE, ALIKE / 5, 5)


def compare(result: Result, other: Result, word: str) -> dict[str, Any]:
    """The word's `meanings`, shared ones first, each with its senses in either corpus."""
    pair = _Pair(result, other)
    try:
        lemma = parse_term(result, word).lemma
    except QueryError as error:
        try:
            lemma = parse_term(other, word).lemma
        except QueryError:
            raise error from None
    return pair.compare(lemma, examples=True)


def differing_words(result: Result, other: Result, limit: int = 20) -> list[dict[str, Any]]:
    pair = _Pair(result, other)
    buckets = zip(pair.judged_senses(result), pair.judged_senses(other), strict=True)
    names, tests = zip(*(_tested(*bucket, pair.common) for bucket in buckets), strict=True)
    scores = np.array([differences(each) for each in np.concatenate(tests, 2)])
    return ranked(list(chain(*names)), scores.mean(0) * (scores[0] > 0), limit, pair.contrast)


def _tested(ours: pa.Table, theirs: pa.Table, common: pa.Array) -> tuple[list[str], Floats]:
    """The lemmas that both sides have, and their `Cells.tests` at each threshold."""
    senses = pa.concat_tables([ours, theirs])
    in_both = np.logical_and(*(pc.is_in(senses["lemma"], t["lemma"]) for t in (ours, theirs)))
    if not in_both.any():
        return [], np.empty((len(_THRESHOLDS), 3, 0))
    side, senses = np.repeat([0, 1], [len(ours), len(theirs)])[in_both], senses.filter(in_both)
    lemmas = senses["lemma"].combine_chunks().dictionary_encode()
    word, count = lemmas.indices.to_numpy().astype(np.int64), senses["count"].to_numpy()
    matching = Matching(side, word, senses["representatives"].combine_chunks(), common)
    tables = (Cells.summed(word, side, matching.meanings(alike), count) for alike in _THRESHOLDS)
    return lemmas.dictionary.to_pylist(), np.array([cells.tests() for cells in tables])


def _spelled(result: Result, stored: pa.Table, names: pa.Array, merged: list[str]) -> pa.Table:
    """With words for ids, and with the senses of the `merged` lemmas as they show."""
    ids = stored["representatives"].combine_chunks()
    words = pa.ListArray.from_arrays(ids.offsets, names.take(ids.values))
    stored = stored.set_column(2, "representatives", words)
    is_edited = pc.is_in(stored["lemma"], pa.array(merged, pa.string()))
    edited = [
        {"lemma": lemma, "count": sense["count"], "representatives": sense["representatives"]}
        for lemma in stored["lemma"].filter(is_edited).unique().to_pylist()
        for sense in senses_of(result, lemma_term(result, lemma), most=None).values()
    ]
    unedited = stored.filter(pc.invert(is_edited))
    return pa.concat_tables([unedited, pa.Table.from_pylist(edited, stored.schema)])


class _Pair:
    def __init__(self, result: Result, other: Result) -> None:
        if result.root == other.root:
            raise QueryError(f'Both corpora are "{result.name}". Name another to compare it with.')
        self.results = result, other
        ours, theirs = (set(each.substitute_names) for each in self.results)
        self.common = pa.array(list(ours & theirs), pa.string())
        # The substitutes of a word that a model cuts into pieces are mostly other pieces.
        self._cut_alike = result.settings["model"] == other.settings["model"]

    def judged_senses(self, result: Result) -> Iterator[pa.Table]:
        """By bucket: `lemma`, `count` and `representatives`, for the words fit to be ranked."""
        from wsi_assets.store.sql import parquet_files, scratch_database

        counts = [folder / "counts.parquet" for folder in result.folders("tagged_corpus")]
        names, fewest = pa.array(result.substitute_names), result.settings["min_occurrences"]
        merged = list(result.merges())
        with scratch_database(threads=cores()) as database:
            database.register("common", pa.table({"lemma": self.common}))
            database.execute(
                f"""
                CREATE TABLE counts AS
                SELECT lemma, sense, sum(count)::BIGINT AS count FROM {parquet_files(counts)}
                WHERE {"true" if self._cut_alike else "lemma IN (FROM common)"}
                GROUP BY lemma, sense
                QUALIFY sum(sum(count)) OVER (PARTITION BY lemma) >= {fewest:d}
                """
            )
            for folder in result.folders("sense_buckets"):
                query = f"""
                    SELECT lemma, count, representatives
                    FROM {parquet_files([folder / SENSES])} JOIN counts USING (lemma, sense)
                """
                yield _spelled(result, database.sql(query).to_arrow_table(), names, merged)

    def compare(self, lemma: str, examples: bool = False) -> dict[str, Any]:
        sides = [_senses(result, lemma, examples) for result in self.results]
        senses = list(chain(*sides))
        side = np.repeat([0, 1], [len(own) for own in sides])
        representatives = pa.array([sense["representatives"] for sense in senses])
        for sense in senses:  # All of them are matched, but only the best are shown.
            del sense["representatives"][REPRESENTATIVES:]
        matching = Matching(side, np.zeros_like(side), representatives, self.common)
        numbers = matching.meanings()
        meanings: list[dict[str, Any]] = [
            {
                "shared": len(set(side[rows])) == 2,
                "similarity": round(float(matching.nearest[rows].max()), 4),
                "senses": [senses[row] for row in rows],
            }
            for rows in (np.flatnonzero(numbers == number) for number in np.unique(numbers))
        ]
        return {
            "word": lemma,
            "corpora": [result.name for result in self.results],
            "meanings": sorted(meanings, key=lambda meaning: not meaning["shared"]),
            "cautions": [
                caution
                for result, own in zip(self.results, sides, strict=True)
                if (caution := self._caution(result, lemma, sum(each["count"] for each in own)))
            ],
        }

    def _caution(self, result: Result, lemma: str, uses: int) -> str | None:
        if not uses:
            return f'"{lemma}" does not occur in {result.name}.'
        if uses < result.settings["min_occurrences"]:
            return f'"{lemma}" is too rare in {result.name} to have been split into senses.'
        if not self._cut_alike and lemma not in result.substitute_names:
            return (
                f'The model of {result.name} cuts "{lemma}" into pieces, so its substitutes can'
                " fail to match even where the meaning does."
            )
        return None

    def contrast(self, lemma: str) -> dict[str, Any]:
        compared = self.compare(lemma)
        cells = [
            [[s for s in each["senses"] if s["corpus"] == name] for each in compared["meanings"]]
            for name in compared["corpora"]
        ]
        counts = np.array([[sum(s["count"] for s in cell) for cell in row] for row in cells])
        senses = [cells[side][meaning][0] for side, meaning in most_telling(counts)]
        return {
            "count": int(counts.sum()),
            "contrast": [typical(each["corpus"], each, each["share"]) for each in senses],
        }


def _senses(result: Result, lemma: str, examples: bool) -> list[dict[str, Any]]:
    """Each with all its representatives."""
    if not (term := lemma_term(result, lemma)).occurrences:
        return []
    senses = senses_of(result, term, most=None)
    total = sum(sense["count"] for sense in senses.values())
    return [
        {"corpus": result.name, "share": round(sense["count"] / total, 4)} | sense
        for sense in (with_examples(result, term, senses) if examples else senses.values())
    ]
