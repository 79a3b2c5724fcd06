"""One published result, open for reading."""

import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.embeddings.vectors import Vectors
from wsi_assets.errors import NotReadyError
from wsi_assets.home import Home
from wsi_assets.index.search_index import SearchIndex
from wsi_assets.senses.edits import Effect, effects, merges, read_edits
from wsi_assets.senses.inventory import Inventory
from wsi_assets.store.lookups import Lookup
from wsi_assets.store.outputs import Output
from wsi_assets.store.snapshots import read_snapshot
from wsi_assets.substitutes.lexicon import Lexicon
from wsi_assets.substitutes.vocabulary import substitute_names
from wsi_assets.tagging.text import TaggedShard

if TYPE_CHECKING:
    from wsi_assets.index.database import Index

_FOOTERS_KEPT = 256


class Result:
    """The outputs that the pointer named at the moment of opening, so they always match.

    Edits are read afresh for each question. Any number of threads may ask at once.
    """

    def __init__(self, home: Home, name: str) -> None:
        self.home, self.name, self.root = home, name, home.data / name
        snapshot = read_snapshot(self.root)
        if snapshot is None:
            home.settings(name)
            raise NotReadyError(f'Corpus "{name}" has no finished run yet. Run: wsi run {name}')
        self.settings = snapshot.settings
        self.outputs = snapshot.outputs
        self._told: set[str] = set()
        self._sound: set[Path] = set()
        self._lookup = lru_cache(_FOOTERS_KEPT)(Lookup)

    def merged(self, lemma: str) -> dict[int, int]:
        """From a stored sense to the one that it shows as, where the user's edits change it."""
        return self._effect(lemma).merged

    def merges(self) -> dict[str, dict[int, int]]:
        """The same for every lemma that has any."""
        return merges(self.root, self.folders("sense_buckets"))

    def shown(self, lemma: str, sense: int) -> str:
        """The name under which a stored sense shows, such as `bass@2`."""
        return f"{lemma}@{self.merged(lemma).get(sense, sense)}"

    def labels(self, lemma: str) -> dict[int, str]:
        return self._effect(lemma).labels

    def _effect(self, lemma: str) -> Effect:
        own = [edit for edit in read_edits(self.root) if edit.lemma == lemma]
        return effects(own, self.inventory)[lemma] if own else Effect()

    def tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            print(message, file=sys.stderr)

    def folders(self, kind: str) -> list[Path]:
        return [self._folder(key) for key in self._keys(kind)]

    def _keys(self, kind: str) -> list[str]:
        if kind not in self.outputs:
            raise NotReadyError(
                f'The last run of "{self.name}" stopped before {kind}. Run: wsi run {self.name}'
            )
        return self.outputs[kind]

    def _folder(self, key: str) -> Path:
        folder = self.root / key
        if folder not in self._sound:
            self._sound.add(self._output(key).folder)
        return folder

    def _output(self, key: str) -> Output:
        if output := Output.at(self.root / key):
            return output
        raise NotReadyError(
            f'Part of {key.partition("/")[0]} is damaged or gone in {self.root}. Run "wsi run'
            f' {self.name}", or open the corpus again if it has been rebuilt since.'
        )

    def passages(self, numbers: NDArray[np.integer], columns: Sequence[str]) -> pa.Table:
        """By their numbers in the search index, and in that order."""
        return self._rows("passages", self.search_index.first_passages, numbers, columns)

    def documents(self, numbers: NDArray[np.integer], columns: Sequence[str]) -> pa.Table:
        return self._rows("documents", self.search_index.first_documents, numbers, columns)

    def _rows(
        self,
        name: str,
        firsts: NDArray[np.int64],
        numbers: NDArray[np.integer],
        columns: Sequence[str],
    ) -> pa.Table:
        shards, parts = np.searchsorted(firsts, numbers, "right") - 1, []
        for shard in np.unique(shards).tolist() or [0]:
            file = self._lookup(self._folder(self._keys("corpus")[shard]) / f"{name}.parquet")
            parts.append(file.rows(numbers[shards == shard] - firsts[shard], columns))
        return pa.concat_tables(parts).take(np.argsort(np.argsort(shards, kind="stable")))

    @cached_property
    def shards(self) -> list[TaggedShard]:
        """As stored, with no edits."""
        return list(
            map(
                TaggedShard,
                *map(self.folders, ("corpus", "substitutes", "tagged_corpus")),
                strict=True,
            )
        )

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex(self._output(self._keys("search_index")[0]), self._lookup)

    @cached_property
    def index(self) -> Index:
        from wsi_assets.index.database import Index  # A search does not wait for DuckDB to load.

        return Index(self.root, self.folders("inverted_index")[0])

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.folders("sense_buckets"))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.load(self.folders("lexicon")[0] / "lexicon.json")

    @cached_property
    def substitute_names(self) -> list[str]:
        return substitute_names(self.folders("lexicon")[0])

    @property
    def vectors_are_behind(self) -> bool:
        return bool(self._output(self._keys("sense_embeddings")[0]).manifest.details.get("behind"))

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors.load(self.folders("sense_embeddings")[0])
