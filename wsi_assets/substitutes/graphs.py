"""Replaying the model's layers from CUDA graphs.

Launching the layers takes hundreds of calls, and each one waits for Python's lock while other
threads tokenise. A replay is one call. It needs fixed shapes, so a full batch is topped up with one
dummy sequence, and there is a graph for each power of two in the number and length of sequences.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from wsi_assets.substitutes.batching import Batch, Ints
from wsi_assets.substitutes.hardware import Hardware
from wsi_assets.substitutes.kernels import Attention, flash_attention

Trunk = Callable[[Tensor, Tensor, Attention], Tensor]
"""From tokens, their places in their sequences, and the attention, to states."""


def fixed_shape(batch: Batch, pieces: int) -> tuple[Batch, int] | None:
    """The batch with exactly `pieces` pieces, and a bound on its lengths. None if far from full."""
    longest = 1 << (int(batch.lengths.max()) - 1).bit_length()
    spare = pieces - len(batch.tokens)
    if not 0 <= spare <= longest:
        return None
    lengths = np.zeros(1 << len(batch.lengths).bit_length(), np.int64)
    lengths[: len(batch.lengths)] = batch.lengths
    lengths[len(batch.lengths)] = spare
    tokens = np.pad(batch.tokens, (0, spare), "edge")
    return Batch(tokens, lengths, batch.pieces, batch.piece_counts, batch.targets), longest


@dataclass(frozen=True)
class _Graph:
    replay: Callable[[], None]
    inputs: list[Tensor]


class Replayer:
    def __init__(self, trunk: Trunk, hardware: Hardware) -> None:
        self._trunk, self._hardware = trunk, hardware
        self._graphs: dict[tuple[int, int], _Graph | None] = {}
        self._output: Tensor | None = None
        self._pool = torch.cuda.graph_pool_handle()

    def __call__(self, batch: Batch) -> Tensor | None:
        """The trunk's states, which the next call overwrites. None if no graph fits the batch."""
        if (fixed := fixed_shape(batch, self._hardware.pieces_per_batch)) is None:
            return None
        full, longest = fixed
        places: Ints = np.pad(batch.places, (0, len(full.tokens) - len(batch.tokens)))
        inputs = [self._hardware.upload(each) for each in (full.tokens, places, full.bounds)]
        shape = (len(full.lengths), longest)
        if shape not in self._graphs:
            self._graphs[shape] = self._capture(inputs, longest)
        if (graph := self._graphs[shape]) is None:
            return None
        for fixed_input, given in zip(graph.inputs, inputs, strict=True):
            fixed_input.copy_(given)
        graph.replay()
        return self._output

    def _capture(self, inputs: list[Tensor], longest: int) -> _Graph | None:
        tokens, places, bounds = inputs
        attend = flash_attention(bounds, longest)
        # A first run, outside the graph, lets the libraries choose their kernels.
        states = self._trunk(tokens, places, attend)
        if self._output is None:
            self._output = states
        graph = torch.cuda.CUDAGraph()
        try:
            with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
                self._output.copy_(self._trunk(tokens, places, attend))
        except RuntimeError as error:  # A graph needs memory of its own, and is only a speed-up.
            warnings.warn(f"Running without a CUDA graph: {error}", stacklevel=1)
            return None
        return _Graph(graph.replay, inputs)
