"""From what a user types (`Basses`, `caught@0`) to a lemma of the corpus and its occurrences."""

import difflib
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.errors import QueryError
from wsi_assets.query.result import Result
from wsi_assets.substitutes.lexicon import fold
from wsi_assets.substitutes.words import find_words

UNTAGGED = -1


@dataclass(frozen=True)
class Term:
    lemma: str
    sense: int | None
    occurrences: pa.Table
    """`passage`, `start`, `length`, `sense` (as edited, or `UNTAGGED`) and `confidence`."""
    merged: dict[int, int]
    """The merges that those show. Asking the result again could meet a later edit."""

    def spans_in(self, passage: int) -> list[tuple[int, int]]:
        passages, starts, lengths = self._places
        own = slice(*passages.searchsorted(np.array([passage, passage + 1], passages.dtype)))
        return list(zip(starts[own].tolist(), (starts[own] + lengths[own]).tolist(), strict=True))

    @cached_property
    def _places(self) -> list[NDArray[np.uint32]]:
        return [self.occurrences[name].to_numpy() for name in ("passage", "start", "length")]


def words_in(typed: str) -> list[str]:
    """`horse-drawn` and `COVID-19` are two each."""
    if typed.isalpha() or (typed.isascii() and typed.isalnum()):
        return [typed]
    found = find_words([typed])
    return [found.forms[form] for form in found.form]


def parse_term(result: Result, typed: str) -> Term:
    """`found` is a form of find, and `found@*` the lemma found, in any sense."""
    match = re.fullmatch(r"([^@\s\ud800-\udfff]+)(?:@([0-9]{0,4}|\*))?", typed.strip())
    if match is None:
        raise QueryError(f'"{typed}" is not a word, or a sense such as bass@2.')
    word, number = match.groups()
    if len(parts := list(filter(result.lexicon.lemma, words_in(word)))) > 1:
        raise QueryError(f'"{word}" counts as the words {" and ".join(parts)}. Ask about one.')
    word = parts[0] if parts else word
    spellings = [result.lexicon.lemma(word), fold(word), result.lexicon.lemma(fold(word))]
    # A sense is written with its lemma, so aids@0 is the disease even though "aids" is a plural.
    for lemma in [fold(word), *spellings] if number else spellings:
        if lemma and (found := result.search_index.postings(lemma)):
            sense = _standing_for(result, lemma, int(number)) if number and number != "*" else None
            return _edited(result, lemma, sense, found)
    raise _unknown(result, word)


def lemma_term(result: Result, lemma: str) -> Term:
    """Exactly this lemma, in any sense. It has no occurrences if the corpus lacks it."""
    return _edited(result, lemma, None, result.search_index.postings(lemma))


def _edited(result: Result, lemma: str, sense: int | None, found: pa.Table) -> Term:
    stored, merged = found["sense"].fill_null(UNTAGGED).to_numpy(), result.merged(lemma)
    senses = stored.copy()
    for own, shown in merged.items():
        senses[stored == own] = shown
    if sense in merged:
        result.tell_once(f"{lemma}@{sense} has been merged into {lemma}@{merged[sense]}.")
        sense = merged[sense]
    found = found.set_column(3, "sense", [senses])
    found = found.set_column(4, "confidence", found["confidence"].fill_null(0))
    found = found if sense is None else found.filter(senses == sense)
    return Term(lemma, sense, found.combine_chunks(), merged)


def _standing_for(result: Result, lemma: str, sense: int) -> int:
    """The sense itself, or the successor of one that has been retired."""
    if sense in (live := result.inventory.senses(lemma)):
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
    count = len(live) - len(result.merged(lemma))
    raise QueryError(
        f"{cause} The word has {count} sense{'' if count == 1 else 's'}. List them with:"
        f" wsi senses {result.name} {lemma}"
    )


def _unknown(result: Result, word: str) -> QueryError:
    if result.lexicon.lemma(word) is None:
        return QueryError(
            f'"{word}" is a function word, a stop word, a number or a single character, and those'
            " have no senses. It can be searched for. The setting keep_words gives a function word"
            " senses."
        )
    import duckdb

    with duckdb.connect() as database:
        database.register("commonest", result.search_index.commonest)
        query = "FROM commonest ORDER BY jaro_similarity(lemma, ?) DESC LIMIT 20"
        alike = [lemma for (lemma,) in database.execute(query, [fold(word)]).fetchall()]
    close = difflib.get_close_matches(fold(word), alike, cutoff=0.75)
    return QueryError(
        f'The word "{word}" does not occur in corpus "{result.name}".'
        + (f" Did you mean {' or '.join(close)}?" if close else "")
    )
