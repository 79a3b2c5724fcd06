"""The object that `wsi_assets.open_corpus` returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from wsi_assets.errors import QueryError
from wsi_assets.home import Home
from wsi_assets.query import editing
from wsi_assets.query.expansion import expand
from wsi_assets.query.neighbours import neighbours
from wsi_assets.query.result import Result
from wsi_assets.query.search import HITS, Date, Where, count, page
from wsi_assets.query.senses import describe_senses

if TYPE_CHECKING:
    import polars as pl
    from gensim.models import KeyedVectors

    from wsi_assets.new_text import TextTagger


class Corpus:
    """A corpus's last complete result. Open it again to see a later run."""

    def __init__(self, home: Home, name: str) -> None:
        self.name = name
        self._result = Result(home, name)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r} in {self._result.home.path}>"

    def senses(self, word: str) -> list[dict[str, Any]]:
        """`sense`, `count`, `representatives` and `examples` of each sense, commonest first."""
        return describe_senses(self._result, word)

    def search(
        self,
        query: str,
        limit: int = 20,
        offset: int = 0,
        *,
        since: Date = None,
        until: Date = None,
        where: Where = None,
    ) -> pl.DataFrame:
        """Occurrences of `bass@2` or `bass`. Further terms have to be in the same passage."""
        _check_page(limit, offset)
        hits, _ = page(self._result, query, limit, offset, since=since, until=until, where=where)
        return _frame(pa.Table.from_pylist(hits, HITS))

    def count(
        self, query: str, *, since: Date = None, until: Date = None, where: Where = None
    ) -> int:
        """How many rows `search` has in all."""
        return count(self._result, query, since=since, until=until, where=where)

    def sql(
        self, query: str, parameters: Sequence[object] | Mapping[str, object] = ()
    ) -> pl.DataFrame:
        """Run DuckDB's SQL over the views `documents`, `passages`, `senses` and `tags`."""
        from wsi_assets.query.sql import sql

        return _frame(sql(self._result, query, parameters))

    def tag(self, texts: Iterable[str]) -> list[list[dict[str, Any]]]:
        """For each text: `start`, `end`, `lemma`, `sense` and `confidence` of each tagged word."""
        return self._tagger.tag(texts)

    @cached_property
    def _tagger(self) -> TextTagger:
        from wsi_assets.new_text import TextTagger

        return TextTagger(self._result)

    def neighbours(self, token: str, limit: int = 10) -> list[dict[str, Any]]:
        """`token` and `similarity` of the nearest vectors."""
        _check_page(limit)
        return neighbours(self._result, token, limit)

    def expand(self, words: Sequence[str], limit: int = 10) -> list[dict[str, Any]]:
        """More words of the kind that these share, as `neighbours` gives them."""
        _check_page(limit)
        return expand(self._result, words, limit).found

    def compare(self, other: Corpus, word: str) -> dict[str, Any]:
        """The word's `meanings`: whether each is `shared`, and its `senses` in either corpus."""
        from wsi_assets.query.comparison import compare

        if not isinstance(other, Corpus):
            raise QueryError("Give the other corpus as open_corpus returns it.")
        return compare(self._result, other._result, word)

    def shares(self, word: str, by: str = "year") -> pl.DataFrame:
        """`group`, `sense`, `count` and `share`, by `year`, `month`, `decade` or a column."""
        from wsi_assets.query.shares import SHARES, shares

        groups = shares(self._result, word, by)["groups"]
        rows = [{"group": each["group"]} | sense for each in groups for sense in each["senses"]]
        return _frame(pa.Table.from_pylist(rows, SHARES))

    def differences(
        self, other: Corpus | None = None, *, by: str | None = None, limit: int = 20
    ) -> list[dict[str, Any]]:
        """The words that differ most, from another corpus or between the groups of `by`."""
        from wsi_assets.query.comparison import differing_words
        from wsi_assets.query.shares import differing_words_by

        _check_page(limit)
        if isinstance(other, Corpus) and by is None:
            return differing_words(self._result, other._result, limit)
        if other is None and by is not None:
            return differing_words_by(self._result, by, limit)
        raise QueryError('Give either another corpus, from open_corpus, or by="year" or a column.')

    def merge(self, *senses: str) -> dict[str, Any]:
        """Show all these senses of one word as the first."""
        return editing.merge(self._result, list(senses))

    def label(self, sense: str, text: str) -> dict[str, Any]:
        """Give a sense a name, which is shown beside its id."""
        return editing.label(self._result, sense, text)

    def undo(self, number: int | None = None) -> dict[str, Any]:
        """Take back the latest edit, or the one of that number."""
        return editing.undo(self._result, number)

    def edits(self) -> list[dict[str, Any]]:
        """Each merge and label, with the number that `undo` takes."""
        return editing.history(self._result)

    @cached_property
    def vectors(self) -> KeyedVectors:
        """A vector for each sense, and for each word that has no tag."""
        return self._result.vectors.for_gensim()

    def export(self, what: str, path: str | Path) -> None:
        """Write `documents`, `tagged`, `senses` or `vectors`, in the format of the extension."""
        from wsi_assets.query.export import export

        export(self._result, what, Path(path))


def _check_page(limit: int, offset: int = 0) -> None:
    if limit < 1:
        raise QueryError("The limit has to be at least 1.")
    if offset < 0:
        raise QueryError("The offset has to be at least 0.")


def _frame(table: pa.Table) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame(table)
