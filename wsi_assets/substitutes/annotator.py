"""The model pass: texts in, each content word's substitutes out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from wsi_assets.errors import ModelError
from wsi_assets.store.tables import from_matrix
from wsi_assets.substitutes.batching import Batch, Ints, Windows
from wsi_assets.substitutes.detail import Detail
from wsi_assets.substitutes.encoders import encoder_for
from wsi_assets.substitutes.hardware import Hardware, is_out_of_memory
from wsi_assets.substitutes.lexicon import Lexicon
from wsi_assets.substitutes.models import longest_input
from wsi_assets.substitutes.vocabulary import Vocabulary
from wsi_assets.substitutes.words import find_words


@dataclass(frozen=True)
class _Chunk:
    """Texts that are ready for the model."""

    words: pa.Table
    own: Ints
    """Each word's own substitute id, or `NO_SUBSTITUTE`."""
    windows: Windows
    characters: int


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
        self._tokenizer, self._lexicon = tokenizer, lexicon
        self._window = min(window, longest_input(model))
        self._ids = {lemma: number for number, lemma in enumerate(vocabulary.lemmas)}
        columns, self._blocks = vocabulary.columns()
        self._encoder = encoder_for(model, columns, hardware)

    def annotate(
        self,
        chunks: Iterable[Sequence[str]],
        detail: Detail,
        advance: Callable[[int], object] = lambda characters: None,
    ) -> Iterator[pa.Table]:
        """Yield a table for each chunk of texts, with a row for each content word.

        `passage` is the text's place in its chunk. A thread tokenises one chunk ahead.
        """
        with ThreadPoolExecutor(1) as ahead:
            pending = None
            for texts in chunks:
                ready, pending = pending, ahead.submit(self._prepare, texts, detail)
                if ready:
                    yield self._run(ready.result(), detail, advance)
            if pending:
                yield self._run(pending.result(), detail, advance)

    def _prepare(self, texts: Sequence[str], detail: Detail) -> _Chunk:
        words = find_words(texts)
        lemmas = [self._lexicon.lemma(form) for form in words.forms]
        kept = np.array([lemma is not None for lemma in lemmas], bool)[words.form]
        form, text, start, end = (a[kept] for a in (words.form, words.text, words.start, words.end))
        table = pa.table(
            {
                "lemma": pa.array(lemmas, pa.string()).take(form),
                "passage": text.astype(np.uint32),
                "start": start.astype(np.uint32),
                "length": (end - start).astype(np.uint8),
            }
        )
        own = np.array([self._ids.get(lemma or "", 0) for lemma in lemmas], np.int64)[form]
        spans = (text, start, end)
        windows = Windows(self._tokenizer, texts, spans, self._window, detail.max_pieces)
        return _Chunk(table, own, windows, sum(map(len, texts)))

    @torch.inference_mode()
    def _run(self, chunk: _Chunk, detail: Detail, advance: Callable[[int], object]) -> pa.Table:
        results: list[tuple[Ints, torch.Tensor]] = []
        done = pieces = reported = 0
        while done < len(chunk.windows):
            batch = chunk.windows.batch(done, self.pieces_per_batch)
            try:
                best = self._best(batch, chunk.own[batch.targets], detail.substitutes)
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch.lengths) == 1:
                    raise ModelError(
                        f"Memory ran out on {self.hardware.device} with a batch of one passage."
                        " Free some, or choose a smaller `model` or `window`."
                    ) from error
                self.pieces_per_batch = len(batch.tokens) // 2
                continue
            results.append((batch.targets, best))
            done += len(batch.lengths)
            pieces += len(batch.tokens)
            share = chunk.characters * pieces // chunk.windows.pieces
            advance(share - reported)
            reported = share
        advance(chunk.characters - reported)
        self.pieces_read += pieces

        # Fetching results makes the host wait for a GPU, so it is left until the chunk's end.
        substitutes = np.zeros((len(chunk.words), detail.substitutes), np.uint32)
        for targets, best in results:
            substitutes[targets] = best.cpu().numpy()
        return chunk.words.append_column("substitutes", from_matrix(substitutes))

    def _best(self, batch: Batch, own: Ints, count: int) -> torch.Tensor:
        """The ids of each target's best lemmas but its own. A lemma scores as its best spelling."""
        merged, *others = self._encoder(batch).split(self._blocks, dim=1)
        for block in others:
            merged[:, : block.shape[1]].clamp_(min=block)
        rows = np.flatnonzero(own)
        merged[self.hardware.upload(rows), self.hardware.upload(own[rows] - 1)] = -torch.inf
        return merged.topk(count).indices.int() + 1
