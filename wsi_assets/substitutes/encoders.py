"""Running a masked language model over a batch, with its vocabulary head only at the targets."""

import threading
from typing import Any, Protocol

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from wsi_assets.substitutes.batching import Batch, Ints
from wsi_assets.substitutes.hardware import Hardware


class Encoder(Protocol):
    def __call__(self, batch: Batch, with_states: bool) -> tuple[Tensor, Tensor | None]:
        """Each target's scores for the encoder's columns, and the sum of its late hidden states."""


def late_layers(depth: int) -> set[int]:
    """The layers, counted from 1, that a sketch is made from. Senses settle in the upper half."""
    upper = {depth // 2, 2 * depth // 3, 5 * depth // 6, depth - 2, depth - 1, depth}
    return {layer for layer in upper if layer > 0}


def mean_per_target(states: Tensor, batch: Batch, hardware: Hardware) -> Tensor:
    """From the states of `batch.pieces` to those of its targets."""
    rows = torch.arange(len(states), device=hardware.device)
    firsts = hardware.upload(np.cumsum(batch.piece_counts) - batch.piece_counts)
    return F.embedding_bag(rows, states, firsts, mode="mean")


class PaddedEncoder:
    """Any model, through its own forward pass. Sorted by length, batches hold little padding."""

    def __init__(self, model: Any, columns: Ints, hardware: Hardware) -> None:
        self._model = model.to(hardware.device, hardware.dtype)
        self._columns = hardware.upload(columns)
        self._hardware = hardware
        self._this_thread = threading.local()
        model.base_model.register_forward_hook(self._keep_targets)

    def _keep_targets(self, _module: nn.Module, _inputs: Any, output: Any) -> None:
        output.last_hidden_state = self._this_thread.at_targets(output.last_hidden_state)[None]

    def __call__(self, batch: Batch, with_states: bool) -> tuple[Tensor, Tensor | None]:
        upload = self._hardware.upload
        real = np.arange(batch.lengths.max()) < batch.lengths[:, None]
        tokens = np.full(real.shape, self._model.config.pad_token_id or 0)
        tokens[real] = batch.tokens
        rows = upload(np.flatnonzero(real)[batch.pieces])

        def at_targets(states: Tensor) -> Tensor:
            return mean_per_target(states.flatten(0, 1)[rows], batch, self._hardware)

        self._this_thread.at_targets = at_targets
        mask = upload(real.astype(np.int64))
        output = self._model(upload(tokens), attention_mask=mask, output_hidden_states=with_states)
        scores = output.logits[0][:, self._columns]
        if not with_states:
            return scores, None
        layers = late_layers(len(output.hidden_states) - 1)
        late = torch.stack([at_targets(output.hidden_states[layer]) for layer in layers]).float()
        # In models that normalise before each block, the states grow with depth.
        return scores, F.layer_norm(late, late.shape[-1:]).sum(0)
