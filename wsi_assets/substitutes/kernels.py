"""The operations that take the model's time, each in its fastest form for the device."""

import os
import platform
import warnings
from collections.abc import Callable
from functools import cache, partial
from itertools import groupby
from types import ModuleType
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from wsi_assets.substitutes.batching import Batch
from wsi_assets.substitutes.hardware import Hardware

Attention = Callable[[Tensor], Tensor]
"""From (pieces, 3, heads, size) scaled queries, keys and values to (pieces, heads, size)."""

HEAD_SIZES = (16, 32, 64, 128)
"""Those that flash attention takes."""

_X86 = platform.machine().lower() in ("x86_64", "amd64")
_LONG_SEQUENCE = 64
_SCORES_IN_CACHE = 300_000

# oneDNN compiles a kernel for every shape, and shapes hardly recur. Its usual 1,024 take gigabytes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(32 * torch.get_num_threads()))


class Dense:
    """A linear layer, fused with what follows it. On x86, the weights are laid out once."""

    def __init__(self, weight: Tensor, bias: Tensor, hardware: Hardware) -> None:
        self.weight = weight.detach().to(hardware.device, hardware.dtype)
        self.bias = bias.detach().to(hardware.device, hardware.dtype)
        self.fused = hardware.device.type == "cpu" and _X86 and torch.backends.mkldnn.is_available()
        if self.fused:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(
                self.weight, hardware.pieces_per_batch
            )

    def __call__(self, x: Tensor) -> Tensor:
        if self.fused:
            return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")
        return F.linear(x, self.weight, self.bias)

    def gelu(self, x: Tensor) -> Tensor:
        if self.fused:
            return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "gelu", [], "none")
        if x.is_mps:
            return F.gelu(self(x))
        return torch._addmm_activation(self.bias, x, self.weight.T, use_gelu=True)

    def plus(self, x: Tensor, residual: Tensor) -> Tensor:
        if self.fused:
            return torch.ops.mkldnn._linear_pointwise.binary(
                x, residual, self.weight, self.bias, "add"
            )
        return self(x).add_(residual)


@cache
def _fused(hardware: Hardware) -> ModuleType | None:
    """Our Triton kernels, where they can run."""
    if not hardware.has_flash_attention:
        return None
    try:
        from wsi_assets.substitutes import fused

        fused.try_out(hardware.device)
    except Exception as error:  # Its compilers fail in many ways, and it is only a speed-up.
        warnings.warn(f"The model runs more slowly without Triton: {error}", stacklevel=1)
        return None
    return fused


def add_and_norm(
    dense: Any, norm: nn.LayerNorm, hardware: Hardware
) -> Callable[[Tensor, Tensor], Tensor]:
    """From `x` and a residual, which may be overwritten, to `norm(dense(x) + residual)`."""
    norm = norm.to(hardware.device, hardware.states_dtype)
    if fused := _fused(hardware):
        return partial(fused.add_and_norm, dense.weight, dense.bias, norm)
    return lambda x, residual: norm(dense.plus(x, residual))


def attention_within(batch: Batch, hardware: Hardware) -> Attention:
    """Self-attention inside each of the batch's sequences."""
    if hardware.has_flash_attention:
        attend = fused.attend if (fused := _fused(hardware)) else _flash_attention
        return partial(attend, hardware.upload(batch.bounds), int(batch.lengths.max()))

    groups = [(len(list(equal)), length) for length, equal in groupby(batch.lengths.tolist())]
    sizes = [count * length for count, length in groups]

    def by_length(qkv: Tensor) -> Tensor:
        qkv = qkv.to(hardware.dtype)
        mixed = torch.empty_like(qkv[:, 0], memory_format=torch.contiguous_format)
        for shape, source, target in zip(groups, qkv.split(sizes), mixed.split(sizes), strict=True):
            q, k, v = source.unflatten(0, shape).permute(2, 0, 3, 1, 4)
            attended = target.unflatten(0, shape).transpose(1, 2)
            if qkv.dtype == torch.bfloat16 and shape[1] >= _LONG_SEQUENCE:
                for one in zip(q, k, v, attended, strict=True):
                    _attend_by_products(*one)
            else:
                attended.copy_(F.scaled_dot_product_attention(q, k, v, scale=1.0))
        return mixed

    return by_length


def _flash_attention(bounds: Tensor, longest: int, qkv: Tensor) -> Tensor:
    from torch.nn.attention.varlen import varlen_attn

    q, k, v = qkv.unbind(1)
    mixed = varlen_attn(q, k, v, bounds, bounds, longest, longest, scale=1.0)
    assert isinstance(mixed, Tensor)
    return mixed


def _attend_by_products(q: Tensor, k: Tensor, v: Tensor, out: Tensor) -> None:
    """On (heads, length, size). torch's fused CPU kernel makes no use of bf16 instructions."""
    heads = max(1, _SCORES_IN_CACHE // q.shape[1] ** 2)
    for first in range(0, len(q), heads):
        some = slice(first, first + heads)
        scores = torch.bmm(q[some].contiguous(), k[some].contiguous().mT)
        out[some] = torch.bmm(scores.softmax(-1), v[some].contiguous())
