"""From texts to windows of word pieces, and from windows to batches with no padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsi_assets.store.tables import expand_ranges, run_bounds

Ints = NDArray[np.int64]

CONTEXT = 48
"""Pieces that a word has on each side, however near it stands to a cut in a long text."""


CHARACTERS_PER_CHUNK = 1_000_000


def chunk_bounds(lengths: NDArray[np.integer]) -> list[int]:
    """Where to cut texts of these lengths into the chunks that are tokenised at once."""
    bounds: list[int] = run_bounds(
        np.cumsum(lengths, dtype=np.int64) // CHARACTERS_PER_CHUNK
    ).tolist()
    return bounds


def in_chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    bounds = chunk_bounds(np.array([len(text) for text in texts]))
    return (texts[first:stop] for first, stop in pairwise(bounds))


@dataclass(frozen=True)
class Batch:
    """Sequences laid end to end, longest first, and the pieces of their targets."""

    tokens: Ints
    lengths: Ints
    pieces: Ints
    """Positions in `tokens`. Target `i` owns the next `piece_counts[i]` of them."""
    piece_counts: Ints
    targets: Ints
    """Each target's number among the spans that were given to `Windows`."""

    @property
    def places(self) -> Ints:
        """Each token's place in its sequence."""
        return expand_ranges(np.zeros_like(self.lengths), self.lengths)

    @property
    def bounds(self) -> NDArray[np.int32]:
        return np.concatenate([[0], np.cumsum(self.lengths)]).astype(np.int32)


class Windows:
    """Texts cut to fit the model. Each span is read in the window where it has most context.

    Span `i` is `texts[text[i]][start[i]:end[i]]`. Windows that hold no span are left out, and so
    are spans of more than `max_pieces` pieces, or of none.
    """

    def __init__(
        self,
        tokenizer: Any,
        texts: Sequence[str],
        spans: tuple[Ints, Ints, Ints],
        width: int,
        max_pieces: int,
    ) -> None:
        text, start, end = spans
        self._prefix, self._suffix = _frame(tokenizer)
        self._framing = len(self._prefix) + len(self._suffix)
        encodings = tokenizer.encode_batch(list(texts), add_special_tokens=False)
        sizes = np.array([len(encoding) for encoding in encodings], np.int64)
        self._tokens = np.fromiter(chain.from_iterable(e.ids for e in encodings), np.int64)
        offsets = np.fromiter(
            chain.from_iterable(chain.from_iterable(e.offsets for e in encodings)), np.int64
        ).reshape(-1, 2)

        origins = np.cumsum([0, *(len(each) + 1 for each in texts)])
        offsets += np.repeat(origins[:-1], sizes)[:, None]
        first = np.searchsorted(offsets[:, 1], origins[text] + start, "right")
        count = np.searchsorted(offsets[:, 0], origins[text] + end, "left") - first
        targets = np.flatnonzero((count > 0) & (count <= max_pieces))

        starts, lengths, owned_from = _cut(sizes, width - self._framing)
        window = np.searchsorted(owned_from, first[targets], "right") - 1
        used = np.unique(window)
        used = used[np.argsort(-lengths[used], kind="stable")]
        rank = np.empty(len(starts), np.int64)
        rank[used] = np.arange(len(used))
        order = np.argsort(rank[window], kind="stable")

        self._starts, self._sizes = starts[used], lengths[used]
        self._targets, self._window = targets[order], rank[window][order]
        self._first = first[self._targets] - self._starts[self._window]
        self._count = np.minimum(count[self._targets], self._sizes[self._window] - self._first)
        self._filled = np.concatenate([[0], np.cumsum(self._sizes + self._framing)])

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def pieces(self) -> int:
        return int(self._filled[-1])

    def split(self, windows: range, budget: int) -> Iterator[range]:
        """Runs of `windows` that each fit in `budget` pieces, or are a single window."""
        first = windows.start
        while first < windows.stop:
            fitting = np.searchsorted(self._filled, self._filled[first] + budget, "right") - 1
            stop = min(max(first + 1, int(fitting)), windows.stop)
            yield range(first, stop)
            first = stop

    def batch(self, windows: range) -> Batch:
        first, stop = windows.start, windows.stop
        sizes = self._sizes[first:stop]
        origins = self._filled[first:stop] - self._filled[first] + len(self._prefix)
        tokens = np.empty(self._filled[stop] - self._filled[first], np.int64)
        tokens[expand_ranges(origins, sizes)] = self._tokens[
            expand_ranges(self._starts[first:stop], sizes)
        ]
        tokens[origins[:, None] + np.arange(-len(self._prefix), 0)] = self._prefix
        tokens[(origins + sizes)[:, None] + np.arange(len(self._suffix))] = self._suffix
        own = slice(*np.searchsorted(self._window, [first, stop]))
        pieces = expand_ranges(
            origins[self._window[own] - first] + self._first[own], self._count[own]
        )
        return Batch(tokens, sizes + self._framing, pieces, self._count[own], self._targets[own])


def _cut(sizes: Ints, width: int) -> tuple[Ints, Ints, Ints]:
    """Cover each text with the fewest equal windows that overlap enough.

    Returns each window's first piece, its length, and the first piece that it is read for.
    """
    overlap = 2 * min(CONTEXT, width // 4)
    counts = np.maximum(1, -(-(sizes - overlap) // (width - overlap)))
    lengths = -(-(sizes + (counts - 1) * overlap) // counts)
    nth = expand_ranges(np.zeros_like(counts), counts)
    origin, size, length = (
        np.repeat(a, counts) for a in (np.cumsum(sizes) - sizes, sizes, lengths)
    )
    starts = origin + np.minimum(nth * (length - overlap), size - length)
    owned_from = origin + np.where(nth > 0, nth * (length - overlap) + overlap // 2, 0)
    return starts, length, owned_from


def _frame(tokenizer: Any) -> tuple[list[int], list[int]]:
    """The special tokens that the model expects before and after a text."""
    sample = tokenizer.encode("a")
    inner = [place for place, special in enumerate(sample.special_tokens_mask) if not special]
    return sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]
