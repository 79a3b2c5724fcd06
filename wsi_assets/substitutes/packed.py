"""The fast path: the BERT family over sequences laid end to end, so no work goes on padding."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import torch
from torch import Tensor

from wsi_assets.substitutes.batching import Batch, Ints
from wsi_assets.substitutes.encoders import Encoder, PaddedEncoder, late_layers, mean_per_target
from wsi_assets.substitutes.hardware import Hardware
from wsi_assets.substitutes.kernels import (
    HEAD_SIZES,
    Attention,
    Dense,
    add_and_norm,
    attention_within,
)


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


def encoder_for(model: Any, columns: Ints, hardware: Hardware) -> Encoder:
    config = model.config
    standard = (
        config.model_type in _FAMILIES
        and (getattr(config, "hidden_act", None) or config.activation) == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
        and (
            not hardware.has_flash_attention
            or config.hidden_size // config.num_attention_heads in HEAD_SIZES
        )
    )
    return (PackedEncoder if standard else PaddedEncoder)(model, columns, hardware)


class _Layer:
    def __init__(self, parts: tuple[Any, ...], heads: int, hardware: Hardware) -> None:
        query, key, value, mix, mix_norm, widen, narrow, norm = parts
        dense: Callable[[Tensor, Tensor], Any] = partial(Dense, hardware=hardware)
        if hardware.int8:
            from wsi_assets.substitutes.quantised import MIXED, QuantisedDense

            if mix.in_features % MIXED == narrow.in_features % MIXED == 0:
                dense = QuantisedDense
            else:
                dense = partial(Dense, hardware=Hardware(hardware.device, torch.float32))
        scale = (query.out_features // heads) ** -0.5
        self.heads = heads
        self.qkv = dense(
            torch.cat([query.weight * scale, key.weight, value.weight]),
            torch.cat([query.bias * scale, key.bias, value.bias]),
        )
        self.widen = dense(widen.weight, widen.bias)
        self.mix = add_and_norm(dense(mix.weight, mix.bias), mix_norm, hardware)
        self.narrow = add_and_norm(dense(narrow.weight, narrow.bias), norm, hardware)

    def __call__(self, states: Tensor, attend: Attention, only: Tensor | None = None) -> Tensor:
        """May overwrite `states`."""
        attended = attend(self.qkv(states).unflatten(1, (3, self.heads, -1))).flatten(1)
        if only is not None:
            states, attended = states[only], attended[only]
        states = self.mix(attended.to(states.dtype), states)
        return self.narrow(self.widen.gelu(states), states)


class PackedEncoder:
    @torch.no_grad()
    def __init__(self, model: Any, columns: Ints, hardware: Hardware) -> None:
        config, family = model.config, _FAMILIES[model.config.model_type]
        self._hardware = hardware

        embeddings = model.base_model.embeddings
        first = config.pad_token_id + 1 if family.positions_follow_padding else 0
        positions = embeddings.position_embeddings.weight[first:]
        if hasattr(embeddings, "token_type_embeddings"):
            positions = positions + embeddings.token_type_embeddings.weight[0]
        self._positions = positions.detach().to(hardware.device)
        self._words = embeddings.word_embeddings.weight.detach().to(hardware.device)
        self._norm = embeddings.LayerNorm.to(hardware.device)

        parts, heads = attrgetter(*family.layer_parts.split()), config.num_attention_heads
        layers = attrgetter(family.layers)(model.base_model)
        *self._layers, self._last = (_Layer(parts(layer), heads, hardware) for layer in layers)
        self._sketched = late_layers(len(layers))

        transform, norm = attrgetter(*family.head_parts.split())(model)
        decoder = model.get_output_embeddings()
        self._transform = Dense(transform.weight, transform.bias, hardware)
        self._head_norm = norm.to(hardware.device, hardware.dtype)
        self._decoder = Dense(decoder.weight[columns], decoder.bias[columns], hardware)

        if hardware.int8:  # The large coordinates are the same ones whatever the text.
            lengths = np.full(4, min(48, len(positions)))
            tokens = np.random.default_rng(0).choice(columns, lengths.sum())
            everywhere = np.arange(len(tokens))
            self(Batch(tokens, lengths, everywhere, np.ones_like(everywhere), everywhere), False)

    def __call__(self, batch: Batch, with_states: bool) -> tuple[Tensor, Tensor | None]:
        hardware, upload = self._hardware, self._hardware.upload
        attend, pieces = attention_within(batch, hardware), upload(batch.pieces)
        embedded = self._words[upload(batch.tokens)] + self._positions[upload(batch.places)]
        states = self._norm(embedded).to(hardware.states_dtype)
        late = embedded.new_zeros(len(pieces), states.shape[1])
        for depth, layer in enumerate(self._layers, 1):
            states = layer(states, attend)
            if with_states and depth in self._sketched:
                late += states[pieces]
        states = self._last(states, attend, only=pieces)
        targets = mean_per_target(states, batch, hardware).to(hardware.dtype)
        scores = self._decoder(self._head_norm(self._transform.gelu(targets)))
        if not with_states:
            return scores, None
        return scores, mean_per_target(late + states, batch, hardware)
