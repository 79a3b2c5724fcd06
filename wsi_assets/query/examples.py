"""A sense's examples: of the typical uses that induction found, those that read best together."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wsi_assets.query.result import Result
from wsi_assets.query.search import surroundings
from wsi_assets.query.terms import Term
from wsi_assets.senses.inventory import CANDIDATES, EXAMPLES

_REACH = 90
_SOME_PROSE, _ENOUGH_PROSE = 3, 6
_LONGEST_PARTICLE = 3
_WORD = re.compile(r"\w+")


class Example(NamedTuple):
    text: str
    span: list[int]
    """The start and end of the word in the text."""
    passage: int
    document: int
    prose: int
    """How many words of its line are running text, as those of a heading or a list are not."""
    words: set[str]
    phrases: set[tuple[str, str]]
    """The word on either side of it, unless that is as short as `the` or `of`."""


def examples_of(result: Result, term: Term, senses: Sequence[int]) -> dict[int, list[Example]]:
    """Best first. Reading is the slow part, so it goes on only for senses that lack good ones."""
    rows, shown = _candidates(result, term, senses), dict[int, list[Example]]()
    read: dict[int, list[Example]] = {sense: [] for sense in senses}
    due = [row for own in rows.values() for row in own[:EXAMPLES]]
    while due:
        for sense, example in _read(result, term, due):
            read[sense].append(example)
        due = []
        for sense, own in read.items():
            shown[sense], faults = _best(own)
            if faults or len(shown[sense]) < EXAMPLES:
                due += rows[sense][len(own) : len(own) + 1]
    return shown


def _candidates(result: Result, term: Term, senses: Sequence[int]) -> dict[int, list[int]]:
    """Rows of `term.occurrences`. Where too few were stored or are left, the first fill in."""
    typical = result.inventory.typical(term.lemma, term.merged)
    marks = result.search_index.marks_of(term.occurrences)
    own = term.occurrences["sense"].to_numpy()
    # A table of the low bits rules out nearly all rows, in a fraction of a hash table's time.
    wanted = np.zeros(2**16, bool)
    wanted[[mark & 0xFFFF for sense in senses for mark in typical[sense]]] = True
    likely = np.flatnonzero(wanted.take(marks.astype(np.uint16)))
    row_of = {(own.item(row), marks.item(row)): row for row in likely.tolist()}
    found = {}
    for sense in senses:
        rows = [row_of[sense, mark] for mark in typical[sense] if (sense, mark) in row_of]
        if len(rows) < CANDIDATES:
            rows += np.flatnonzero(own == sense)[:CANDIDATES].tolist()
        found[sense] = list(dict.fromkeys(rows))[:CANDIDATES]
    return found


def _read(result: Result, term: Term, rows: list[int]) -> Iterator[tuple[int, Example]]:
    """Each row's sense and example."""
    chosen = term.occurrences.take(rows)
    passages = chosen["passage"].to_numpy()
    texts = result.passages(passages, ["text"])["text"].to_pylist()
    documents = result.search_index.documents_of(passages).tolist()
    for row, text, document in zip(chosen.to_pylist(), texts, documents, strict=True):
        span = row["start"], row["start"] + row["length"]
        yield row["sense"], _example(text, *span, row["passage"], document)


def _example(text: str, start: int, end: int, passage: int, document: int) -> Example:
    first, last = surroundings(text.replace("\n", " "), start, end, _REACH)
    before, after = "…" * (first > 0) + text[first:start], text[end:last] + "…" * (last < len(text))
    line = before.rpartition("\n")[2].split() + after.partition("\n")[0].split()
    left, right = _WORD.findall(before.lower()), _WORD.findall(after.lower())
    beside = [*(("left", word) for word in left[-1:]), *(("right", word) for word in right[:1])]
    return Example(
        text=(before + text[start:end] + after).replace("\n", " "),
        span=[len(before), len(before) + end - start],
        passage=passage,
        document=document,
        prose=sum(word[0].isalpha() and not word[0].isupper() and word.isalnum() for word in line),
        words={*left, *right},
        phrases={(side, word) for side, word in beside if len(word) > _LONGEST_PARTICLE},
    )


def _faults(example: Example, earlier: Sequence[Example]) -> int:
    """Poor context or a near copy is worst, then a document again, then a phrase again."""
    faults = 3 * (example.prose < _ENOUGH_PROSE) + 3 * (example.prose < _SOME_PROSE)
    for other in earlier:
        faults += 4 * (2 * len(example.words & other.words) > len(example.words))
        faults += 2 * (example.document == other.document)
        faults += bool(example.phrases & other.phrases)
    return faults


def _best(candidates: list[Example]) -> tuple[list[Example], int]:
    """Those to show, and their faults. Among equals, the earlier is the more typical."""
    chosen, total = list[Example](), 0
    while candidates and len(chosen) < EXAMPLES:
        faults = [_faults(each, chosen) for each in candidates]
        chosen.append(best := candidates[faults.index(min(faults))])
        total += min(faults)
        candidates = [e for e in candidates if e.passage != best.passage and e.text != best.text]
    return chosen, total
