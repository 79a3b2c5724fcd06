"""From what a user types (`Basses`, `caught@0`) to a lemma of the corpus and its occurrences."""

import difflib
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wsi_assets.errors import QueryError
from wsi_assets.query.result import Result
from wsi_assets.store import tables
from wsi_assets.substitutes.lexicon import fold
from wsi_assets.substitutes.words import find_words


@dataclass(frozen=True)
class Term:
    lemma: str
    sense: int | None
    rows: dict[int, NDArray[np.int64]]
    """The lemma's rows in each shard that has it."""

    def occurrences(self, result: Result, shard: int) -> pa.Table:
        """`row`, `passage`, `start`, `length`, `sense` and `confidence` of the shard's matches."""
        rows, folders = self.rows[shard], result.shards[shard]
        tags = tables.read_rows(folders.tags / "tags.parquet", rows)
        if self.sense is not None:
            wanted = pc.equal(tags["sense"], self.sense).fill_null(False)
            rows, tags = rows[wanted.to_numpy()], tags.filter(wanted)
        columns = ["passage", "start", "length"]
        places = tables.read_rows(folders.substitutes / "occurrences.parquet", rows, columns)
        return pa.table(
            [rows, *places.columns, *tags.columns], ["row", *columns, *tags.column_names]
        )


def content_words(result: Result, typed: str) -> list[str]:
    """The words of `horse-drawn` or `COVID-19` that could be in the index."""
    return [form for form in find_words([typed]).forms if result.lexicon.lemma(form)]


def parse_term(result: Result, typed: str) -> Term:
    match = re.fullmatch(r"([^@\s]+)(?:@([0-9]{0,4}))?", typed.strip())
    if match is None:
        raise QueryError(f'"{typed}" is not a word, or a sense such as bass@2.')
    word, number = match.groups()
    if len(parts := content_words(result, word)) > 1:
        raise QueryError(f'"{word}" counts as the words {" and ".join(parts)}. Ask about one.')
    word = parts[0] if parts else word
    spellings = [result.lexicon.lemma(word), fold(word), result.lexicon.lemma(fold(word))]
    # A sense is written with its lemma, so aids@0 is the disease even though "aids" is a plural.
    for lemma in [fold(word), *spellings] if number else spellings:
        if lemma and (found := list(result.index.rows(tables.bucket_of(lemma), lemma))):
            sense = _standing_for(result, lemma, int(number)) if number else None
            return Term(lemma, sense, {shard: rows for shard, rows, _ in found})
    raise _unknown(result, word)


def _standing_for(result: Result, lemma: str, sense: int) -> int:
    """The sense itself, or the successor of one that has been retired."""
    if sense in (live := result.inventory.representatives(lemma)):
        return sense
    successors = result.inventory.successors(lemma)
    if (successor := successors.get(sense)) is not None:
        result.tell_once(f"{lemma}@{sense} is retired. Its successor is {lemma}@{successor}.")
        return successor
    cause = (
        f"{lemma}@{sense} is retired, and its meaning has left the corpus."
        if sense in successors
        else f"There is no {lemma}@{sense}."
    )
    raise QueryError(
        f"{cause} The word has {len(live)} sense{'' if len(live) == 1 else 's'}. List them with:"
        f" wsi senses {result.name} {lemma}"
    )


def _unknown(result: Result, word: str) -> QueryError:
    if result.lexicon.lemma(word) is None:
        return QueryError(
            f'"{word}" is a function word, a stop word, a number or a single character, and those'
            " are not indexed. The setting keep_words gives a function word senses."
        )
    query = "SELECT DISTINCT lemma FROM ranges ORDER BY jaro_similarity(lemma, ?) DESC LIMIT 20"
    alike = [lemma for (lemma,) in result.index.sql(query, fold(word))]
    close = difflib.get_close_matches(fold(word), alike, cutoff=0.75)
    return QueryError(
        f'The word "{word}" does not occur in corpus "{result.name}".'
        + (f" Did you mean {' or '.join(close)}?" if close else "")
    )
