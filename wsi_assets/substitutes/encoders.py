"""Running a masked language model over a batch, with its vocabulary head only at the targets."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Protocol

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from wsi_assets.store.tables import expand_ranges
from wsi_assets.substitutes.batching import Batch, Ints
from wsi_assets.substitutes.hardware import Hardware
from wsi_assets.substitutes.kernels import Dense, attention_within


class Encoder(Protocol):
    def __call__(self, batch: Batch, with_states: bool) -> tuple[Tensor, Tensor | None]:
        """Each target's scores for the encoder's columns, and the sum of its late hidden states."""


def late_layers(depth: int) -> set[int]:
    """The layers, counted from 1, that a sketch is made from. Senses settle in the upper half."""
    upper = {depth // 2, 2 * depth // 3, 5 * depth // 6, depth - 2, depth - 1, depth}
    return {layer for layer in upper if layer > 0}


def encoder_for(model: Any, columns: Ints, hardware: Hardware) -> Encoder:
    config = model.config
    standard = (
        config.model_type in _FAMILIES
        and (getattr(config, "hidden_act", None) or config.activation) == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )
    return (PackedEncoder if standard else PaddedEncoder)(model, columns, hardware)


def _mean_per_target(states: Tensor, batch: Batch, hardware: Hardware) -> Tensor:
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

    def __call__(self, batch: Batch, with_states: bool) -> tuple[Tensor, Tensor | None]:
        upload = self._hardware.upload
        real = np.arange(batch.lengths.max()) < batch.lengths[:, None]
        tokens = np.full(real.shape, self._model.config.pad_token_id or 0)
        tokens[real] = batch.tokens
        rows = upload(np.flatnonzero(real)[batch.pieces])

        def at_targets(states: Tensor) -> Tensor:
            return _mean_per_target(states.flatten(0, 1)[rows], batch, self._hardware)

        def keep_targets(_module: nn.Module, _inputs: Any, output: Any) -> None:
            output.last_hidden_state = at_targets(output.last_hidden_state)[None]

        with self._model.base_model.register_forward_hook(keep_targets):
            mask = upload(real.astype(np.int64))
            output = self._model(
                upload(tokens), attention_mask=mask, output_hidden_states=with_states
            )
        scores = output.logits[0][:, self._columns]
        if not with_states:
            return scores, None
        layers = late_layers(len(output.hidden_states) - 1)
        late = torch.stack([at_targets(output.hidden_states[layer]) for layer in layers]).float()
        # In models that normalise before each block, the states grow with depth.
        return scores, F.layer_norm(late, late.shape[-1:]).sum(0)


@dataclass(frozen=True)
class _Family:
    """Where the parts of a BERT-shaped model are."""

    layers: str
    layer_parts: str
    """Query, key, value, attention output, its norm, feed-forward in and out, their norm."""
    head_parts: str
    positions_follow_padding: bool = False


_BERT_LAYER = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense"
    " attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
)
_ROBERTA = _Family("encoder.layer", _BERT_LAYER, "lm_head.dense lm_head.layer_norm", True)
_FAMILIES = {
    "bert": _Family(
        "encoder.layer",
        _BERT_LAYER,
        "cls.predictions.transform.dense cls.predictions.transform.LayerNorm",
    ),
    "distilbert": _Family(
        "transformer.layer",
        "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm"
        " ffn.lin1 ffn.lin2 output_layer_norm",
        "vocab_transform vocab_layer_norm",
    ),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
}


class _Layer:
    def __init__(self, parts: tuple[Any, ...], heads: int, hardware: Hardware) -> None:
        query, key, value, mix, mix_norm, widen, narrow, norm = parts
        scale = (query.out_features // heads) ** -0.5
        self.qkv = Dense(
            torch.cat([query.weight * scale, key.weight, value.weight]),
            torch.cat([query.bias * scale, key.bias, value.bias]),
            hardware,
        )
        self.mix, self.widen, self.narrow = (
            Dense(part.weight, part.bias, hardware) for part in (mix, widen, narrow)
        )
        self.mix_norm, self.norm = (p.to(hardware.device, hardware.dtype) for p in (mix_norm, norm))

    def after_attention(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.mix_norm(self.mix.plus(attended, states))
        return self.norm(self.narrow.plus(self.widen.gelu(states), states))


class PackedEncoder:
    """The BERT family, over sequences laid end to end, so that no work goes on padding."""

    @torch.no_grad()
    def __init__(self, model: Any, columns: Ints, hardware: Hardware) -> None:
        config, family = model.config, _FAMILIES[model.config.model_type]
        self._hardware = hardware
        self._heads = config.num_attention_heads

        embeddings = model.base_model.embeddings
        first = config.pad_token_id + 1 if family.positions_follow_padding else 0
        positions = embeddings.position_embeddings.weight[first:]
        if hasattr(embeddings, "token_type_embeddings"):
            positions = positions + embeddings.token_type_embeddings.weight[0]
        self._positions = positions.detach().to(hardware.device)
        self._words = embeddings.word_embeddings.weight.detach().to(hardware.device)
        self._norm = embeddings.LayerNorm.to(hardware.device)

        parts = attrgetter(*family.layer_parts.split())
        layers = attrgetter(family.layers)(model.base_model)
        self._layers = [_Layer(parts(layer), self._heads, hardware) for layer in layers]

        transform, norm = attrgetter(*family.head_parts.split())(model)
        decoder = model.get_output_embeddings()
        self._transform = Dense(transform.weight, transform.bias, hardware)
        self._head_norm = norm.to(hardware.device, hardware.dtype)
        self._decoder = Dense(decoder.weight[columns], decoder.bias[columns], hardware)

    def __call__(self, batch: Batch, with_states: bool) -> tuple[Tensor, Tensor | None]:
        hardware = self._hardware
        places = hardware.upload(expand_ranges(np.zeros_like(batch.lengths), batch.lengths))
        states = self._words[hardware.upload(batch.tokens)] + self._positions[places]
        states = self._norm(states).to(hardware.dtype)
        pieces = hardware.upload(batch.pieces)
        attend = attention_within(batch.lengths, hardware)
        sketched = late_layers(len(self._layers)) if with_states else set()
        late = torch.zeros(len(pieces), states.shape[1], device=hardware.device)
        for depth, layer in enumerate(self._layers, 1):
            attended = attend(layer.qkv(states).unflatten(1, (3, self._heads, -1))).flatten(1)
            last = depth == len(self._layers)
            if last:  # Nothing reads the other pieces after this.
                states, attended = states[pieces], attended[pieces]
            states = layer.after_attention(states, attended)
            if depth in sketched:
                late += states if last else states[pieces]
        states = _mean_per_target(states, batch, hardware)
        scores = self._decoder(self._head_norm(self._transform.gelu(states)))
        return scores, _mean_per_target(late, batch, hardware) if with_states else None
