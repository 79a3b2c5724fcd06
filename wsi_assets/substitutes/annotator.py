"""The model pass: texts in, each content word's substitutes out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray

from wsi_assets.errors import ModelError
from wsi_assets.store.tables import from_matrix
from wsi_assets.substitutes.batching import Batch, Ints, Windows
from wsi_assets.substitutes.detail import SKETCH_BYTES, Detail
from wsi_assets.substitutes.hardware import Download, Hardware, is_out_of_memory
from wsi_assets.substitutes.lexicon import Lexicon
from wsi_assets.substitutes.models import longest_input
from wsi_assets.substitutes.packed import encoder_for
from wsi_assets.substitutes.ranking import Ranker
from wsi_assets.substitutes.threads import Threads
from wsi_assets.substitutes.vocabulary import Vocabulary
from wsi_assets.substitutes.words import find_words

Sketcher = Callable[[torch.Tensor], torch.Tensor]

_REMEMBERED_FORMS = 200_000


@dataclass(frozen=True)
class Marked:
    """Texts whose targets the caller has chosen, as rows of (text, start, end)."""

    texts: Sequence[str]
    spans: Ints


@dataclass(frozen=True)
class _Chunk:
    """Texts that are ready for the model."""

    words: pa.Table
    own: Ints
    """Each word's own substitute id, or `NO_SUBSTITUTE`."""
    windows: Windows
    characters: int


@dataclass(frozen=True)
class _Read:
    """What the model made of a batch, on its way from the device."""

    batch: Batch
    best: Download
    sketches: Download | None


class Annotator:
    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        lexicon: Lexicon,
        vocabulary: Vocabulary,
        window: int,
        hardware: Hardware,
    ) -> None:
        self.hardware = hardware
        self.pieces_per_batch = hardware.pieces_per_batch
        self.pieces_read = 0
        self._tokenizer, self._lemma = tokenizer, lru_cache(_REMEMBERED_FORMS)(lexicon.lemma)
        self._window = min(window, longest_input(model))
        self._ids = {lemma: number for number, lemma in enumerate(vocabulary.lemmas)}
        self._ranker = Ranker(vocabulary, tokenizer.get_vocab_size(), hardware)
        self._encoder = encoder_for(model, self._ranker.columns, hardware)

    def annotate(
        self,
        chunks: Iterable[Sequence[str] | Marked],
        detail: Detail,
        sketcher: Sketcher | None = None,
        advance: Callable[[int], object] = lambda characters: None,
    ) -> Iterator[pa.Table]:
        """Yield a table for each chunk of texts, with a row for each content word.

        `passage` is the text's place in its chunk.
        """

        def annotate_chunk(texts: Sequence[str] | Marked) -> tuple[pa.Table, int]:
            chunk = self._prepare(texts, detail)
            planned = chunk.windows.split(range(len(chunk.windows)), self.pieces_per_batch)
            read: list[_Read] = []
            pieces = reported = 0
            for parts in threads.batches(partial(self._read, chunk, detail, sketcher), planned):
                read += parts
                pieces += sum(len(part.batch.tokens) for part in parts)
                share = chunk.characters * pieces // chunk.windows.pieces
                advance(share - reported)
                reported = share
            advance(chunk.characters - reported)
            return _gathered(chunk.words, read, detail), pieces

        with Threads(self.hardware) as threads:
            for table, pieces in threads.chunks(annotate_chunk, chunks):
                self.pieces_read += pieces
                yield table

    def _prepare(self, chunk: Sequence[str] | Marked, detail: Detail) -> _Chunk:
        texts, marked = (chunk.texts, chunk.spans) if isinstance(chunk, Marked) else (chunk, None)
        words = find_words(texts, marked)
        lemmas = list(map(self._lemma, words.forms))
        kept = np.array([bool(lemma) or marked is not None for lemma in lemmas], bool)[words.form]
        form, text, start, end = (a[kept] for a in (words.form, words.text, words.start, words.end))
        columns = {
            "lemma": pa.array(lemmas, pa.string()).take(form),
            "passage": text.astype(np.uint32),
            "start": start.astype(np.uint32),
            "length": (end - start).astype(np.uint8),
        }
        if detail.sketched:
            columns["letter_case"] = words.case[kept]
        own = np.array([self._ids.get(lemma or "", 0) for lemma in lemmas], np.int64)[form]
        spans = (text, start, end)
        windows = Windows(self._tokenizer, texts, spans, self._window, detail.max_pieces)
        return _Chunk(pa.table(columns), own, windows, sum(map(len, texts)))

    @torch.inference_mode()
    def _read(
        self, chunk: _Chunk, detail: Detail, sketcher: Sketcher | None, windows: range
    ) -> list[_Read]:
        """Run the model over some windows: as one batch, unless memory has run out."""
        read, download = [], self.hardware.download
        while windows:
            some = next(chunk.windows.split(windows, self.pieces_per_batch))
            batch = chunk.windows.batch(some)
            try:
                scores, states = self._encoder(batch, sketcher is not None)
                best = self._ranker(scores, batch, chunk.own[batch.targets], detail.substitutes)
                sketches = download(sketcher(states)) if sketcher and states is not None else None
            except (RuntimeError, MemoryError) as error:
                self._halve(batch, error)
                continue
            read.append(_Read(batch, download(best), sketches))
            windows = windows[len(some) :]
        return read

    def _halve(self, batch: Batch, error: Exception) -> None:
        if not is_out_of_memory(error):
            raise error
        if len(batch.lengths) == 1:
            raise ModelError(
                f"Memory ran out on {self.hardware.device} with a batch of one passage."
                " Free some, or choose a smaller `model` or `window`."
            ) from error
        self.pieces_per_batch = min(self.pieces_per_batch, len(batch.tokens) // 2)


def _gathered(words: pa.Table, read: list[_Read], detail: Detail) -> pa.Table:
    """Fetching results makes the host wait for a GPU, so it is left until the chunk's end."""

    def by_word(parts: list[NDArray[Any]], nothing: NDArray[Any]) -> NDArray[Any]:
        found = np.concatenate(parts or [nothing])
        rows = np.zeros((len(words), *found.shape[1:]), found.dtype)
        if read:
            rows[np.concatenate([part.batch.targets for part in read])] = found
        return rows

    best = by_word([part.best() for part in read], np.empty((0, detail.substitutes)))
    table = words.append_column("substitutes", from_matrix(best.astype(np.uint32)))
    if detail.sketched:
        counts = by_word([part.batch.piece_counts for part in read], np.empty(0))
        table = table.append_column("pieces", pa.array(counts.astype(np.uint8)))
        sketches = [part.sketches() for part in read if part.sketches]
        sketch = by_word(sketches, np.empty((0, SKETCH_BYTES), np.uint8))
        table = table.append_column("sketch", from_matrix(sketch))
    return table
