"""The model pass: texts in, each content word's substitutes out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray

from wsi_assets.errors import ModelError
from wsi_assets.store.tables import from_matrix
from wsi_assets.substitutes.batching import Batch, Ints, Windows
from wsi_assets.substitutes.detail import SKETCH_BYTES, Detail
from wsi_assets.substitutes.encoders import encoder_for
from wsi_assets.substitutes.hardware import Hardware, is_out_of_memory
from wsi_assets.substitutes.lexicon import Lexicon
from wsi_assets.substitutes.models import longest_input
from wsi_assets.substitutes.vocabulary import Vocabulary
from wsi_assets.substitutes.words import find_words

# bf16 scores often tie, and the winner depends on how many are ranked. With one number for all
# methods, the paper's five are the start of any longer list.
_RANKED = 12

Sketcher = Callable[[torch.Tensor], torch.Tensor]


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
        self._ids_of_pieces = np.zeros(tokenizer.get_vocab_size(), np.int64)
        for number, pieces in enumerate(vocabulary.pieces):
            self._ids_of_pieces[pieces] = number
        columns, self._blocks = vocabulary.columns()
        self._encoder = encoder_for(model, columns, hardware)

    def annotate(
        self,
        chunks: Iterable[Sequence[str] | Marked],
        detail: Detail,
        sketcher: Sketcher | None = None,
        advance: Callable[[int], object] = lambda characters: None,
    ) -> Iterator[pa.Table]:
        """Yield a table for each chunk of texts, with a row for each content word.

        `passage` is the text's place in its chunk. A thread tokenises one chunk ahead.
        """
        with ThreadPoolExecutor(1) as ahead:
            pending = None
            for chunk in chunks:
                ready, pending = pending, ahead.submit(self._prepare, chunk, detail)
                if ready:
                    yield self._run(ready.result(), detail, sketcher, advance)
            if pending:
                yield self._run(pending.result(), detail, sketcher, advance)

    def _prepare(self, chunk: Sequence[str] | Marked, detail: Detail) -> _Chunk:
        texts, marked = (chunk.texts, chunk.spans) if isinstance(chunk, Marked) else (chunk, None)
        words = find_words(texts, marked)
        lemmas = [self._lexicon.lemma(form) for form in words.forms]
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
    def _run(
        self,
        chunk: _Chunk,
        detail: Detail,
        sketcher: Sketcher | None,
        advance: Callable[[int], object],
    ) -> pa.Table:
        batches: list[Batch] = []
        best: list[torch.Tensor] = []
        sketches: list[torch.Tensor] = []
        done = pieces = reported = 0
        while done < len(chunk.windows):
            batch = chunk.windows.batch(done, self.pieces_per_batch)
            try:
                scores, states = self._encoder(batch, sketcher is not None)
                ids = self._best(scores, batch, chunk.own[batch.targets], detail.substitutes)
                sketches += [sketcher(states)] if sketcher and states is not None else []
            except (RuntimeError, MemoryError) as error:
                self._halve(batch, error)
                continue
            batches.append(batch)
            best.append(ids)
            done += len(batch.lengths)
            pieces += len(batch.tokens)
            share = chunk.characters * pieces // chunk.windows.pieces
            advance(share - reported)
            reported = share
        advance(chunk.characters - reported)
        self.pieces_read += pieces

        # Fetching results makes the host wait for a GPU, so it is left until the chunk's end.
        def by_word(parts: Sequence[Any], nothing: NDArray[Any]) -> NDArray[Any]:
            fetched = [torch.as_tensor(part).cpu().numpy() for part in parts]
            found = np.concatenate(fetched or [nothing])
            rows = np.zeros((len(chunk.words), *found.shape[1:]), found.dtype)
            if batches:
                rows[np.concatenate([batch.targets for batch in batches])] = found
            return rows

        substitutes = by_word(best, np.empty((0, detail.substitutes))).astype(np.uint32)
        table = chunk.words.append_column("substitutes", from_matrix(substitutes))
        if detail.sketched:
            counts = by_word([batch.piece_counts for batch in batches], np.empty(0))
            table = table.append_column("pieces", pa.array(counts.astype(np.uint8)))
            sketch = by_word(sketches, np.empty((0, SKETCH_BYTES), np.uint8))
            table = table.append_column("sketch", from_matrix(sketch))
        return table

    def _halve(self, batch: Batch, error: Exception) -> None:
        if not is_out_of_memory(error):
            raise error
        if len(batch.lengths) == 1:
            raise ModelError(
                f"Memory ran out on {self.hardware.device} with a batch of one passage."
                " Free some, or choose a smaller `model` or `window`."
            ) from error
        self.pieces_per_batch = len(batch.tokens) // 2

    def _best(self, scores: torch.Tensor, batch: Batch, own: Ints, count: int) -> torch.Tensor:
        """The ids of each target's best lemmas. A lemma scores as its best spelling."""
        merged, *others = scores.split(self._blocks, dim=1)
        for block in others:
            merged[:, : block.shape[1]].clamp_(min=block)
        # A word is no substitute for itself, and nor is a piece of it: "macro" for "macrophage".
        targets = np.arange(len(own))
        rows = np.concatenate([targets, np.repeat(targets, batch.piece_counts)])
        ids = np.concatenate([own, self._ids_of_pieces[batch.tokens[batch.pieces]]])
        upload = self.hardware.upload
        merged[upload(rows[ids > 0]), upload(ids[ids > 0] - 1)] = -torch.inf
        return merged.topk(_RANKED).indices[:, :count].int() + 1
