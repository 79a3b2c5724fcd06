"""Tagging text from outside a corpus, exactly as the corpus's published run tagged its own."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from wsi_assets.errors import QueryError
from wsi_assets.query.result import Result
from wsi_assets.senses.evidence import Evidence
from wsi_assets.sources.passages import split_passages
from wsi_assets.store import tables
from wsi_assets.store.atomic import read_json
from wsi_assets.store.outputs import MANIFEST
from wsi_assets.substitutes.batching import chunk_bounds
from wsi_assets.substitutes.detail import DETAIL
from wsi_assets.substitutes.preparation import load_annotator
from wsi_assets.substitutes.revisions import model_as_it_was
from wsi_assets.substitutes.sketches import Projection
from wsi_assets.tagging.shards import Tagger

if TYPE_CHECKING:
    from wsi_assets.progress import Advance
    from wsi_assets.substitutes.annotator import Annotator, Marked, Sketcher

Tag = dict[str, Any]

_REMEMBERED_LEMMAS = 1 << 18


class TextTagger:
    """Loads the model on first use. It reads the published result only, and writes nothing."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self._detail = DETAIL[result.settings["method"]]
        self.has_senses = lru_cache(_REMEMBERED_LEMMAS)(self._has_senses)

    def tag(self, texts: Iterable[str]) -> list[list[Tag]]:
        """For each text: `start`, `end`, `lemma`, `sense` and `confidence` of each tagged word.

        Function words are left out, and so are words that have no sense in the corpus.
        """
        texts = _checked(texts)
        found: list[list[Tag]] = [[] for _ in texts]
        passages = [
            (tags, offset, passage)
            for tags, text in zip(found, texts, strict=True)
            for offset, passage, _ in split_passages(text)
        ]
        bounds = chunk_bounds(np.array([len(passage) for *_, passage in passages]))
        chunks = ([passage for *_, passage in passages[a:b]] for a, b in pairwise(bounds))
        for first, rows in zip(bounds[:-1], self.annotate(chunks), strict=True):
            for passage, start, length, lemma, sense, percent in self._tagged(rows):
                tags, offset, _ = passages[first + passage]
                place = {"start": offset + start, "end": offset + start + length}
                tags.append(place | {"lemma": lemma, "sense": sense, "confidence": percent / 100})
        return found

    def annotate(
        self, chunks: Iterable[Sequence[str] | Marked], advance: Advance = lambda characters: None
    ) -> Iterator[pa.Table]:
        annotator, sketcher = self._model
        return annotator.annotate(chunks, self._detail, sketcher, advance)

    def _tagged(self, rows: pa.Table) -> Iterator[tuple[int, int, int, str, str, int]]:
        coded = rows["lemma"].combine_chunks().dictionary_encode()
        lemmas, own = coded.dictionary.to_pylist(), coded.indices.to_numpy()
        known = np.array(list(map(self.has_senses, lemmas)), bool)
        kept = np.flatnonzero(known[own] & Evidence.of(rows).annotated)
        # The assignment function unpacks a lemma's senses once for each run of its occurrences.
        order = kept[np.argsort(own[kept], kind="stable")]
        places = self.tagger.places(coded.dictionary)
        senses, percents = self.tagger(Evidence.of(rows.take(order)), places[own[order]])

        back = np.argsort(order)
        codes, spelling = np.unique(own[kept].astype(int) << 16 | senses[back], return_inverse=True)
        names = [self.result.shown(lemmas[code >> 16], code & 0xFFFF) for code in codes.tolist()]
        columns = [rows[name].to_numpy()[kept] for name in ("passage", "start", "length")]
        columns += [np.array(lemmas, object)[own[kept]], np.array(names, object)[spelling]]
        return zip(*(column.tolist() for column in (*columns, percents[back])), strict=True)

    def _has_senses(self, lemma: str) -> bool:
        lemmas = self._lemmas_by_bucket[tables.bucket_of(lemma)]
        row = bisect_left(lemmas, lemma, key=pa.StringScalar.as_py)
        return row < len(lemmas) and lemmas[row].as_py() == lemma

    @cached_property
    def _lemmas_by_bucket(self) -> list[pa.Array]:
        """Sorted, and left in Arrow: Wikipedia's would take a gigabyte as Python strings."""
        return [table["lemma"].combine_chunks() for table in self.result.inventory.tables()]

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger.of(self.result.settings["method"], self.result.inventory)

    @cached_property
    def _model(self) -> tuple[Annotator, Sketcher | None]:
        result, name = self.result, self.result.settings["model"]
        (lexicon,) = result.folders("lexicon")
        revision = read_json(lexicon / MANIFEST)["inputs"]["revision"]
        source = model_as_it_was(result.root, result.home.locate(name), name, revision)
        annotator = load_annotator(source, lexicon, result.settings["window"])
        if not self._detail.sketched:
            return annotator, None
        projection = Projection.load(result.folders("calibration")[0])
        return annotator, projection.sketcher(annotator.hardware.device)


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise QueryError("Pass a list of texts, such as [text], and not one string.")
    texts = list(texts)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise QueryError(f"Text {number} is a {type(text).__name__}. Pass only strings.")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise QueryError(
                f"Text {number} is not valid Unicode at character {error.start}. Pass UTF-8 text."
            ) from None
    return texts
