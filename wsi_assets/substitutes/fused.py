"""Triton kernels for what a CUDA card does between its matrix products.

torch's own take twice as long: its attention works in tiles that are longer than most passages, and
its norm reads the states again after the residual is added.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor, nn

_QUERIES, _KEYS = 64, 32


def attend(bounds: Tensor, longest: int, qkv: Tensor) -> Tensor:
    """A `kernels.Attention` for contiguous `qkv`, whose sequences start and end at `bounds`."""
    pieces, _, heads, size = qkv.shape
    mixed = qkv.new_empty(pieces, heads, size)
    grid = (triton.cdiv(longest, _QUERIES), heads, len(bounds) - 1)
    _attend[grid](qkv, mixed, bounds, heads * size, size, _QUERIES, _KEYS, num_stages=3)
    return mixed


def add_and_norm(
    weight: Tensor, bias: Tensor, norm: nn.LayerNorm, x: Tensor, residual: Tensor
) -> Tensor:
    """`norm(x @ weight.T + bias + residual)`, written over the contiguous `residual`."""
    pieces, size = residual.addmm_(x, weight.T).shape
    width = triton.next_power_of_2(size)
    _norm[(pieces,)](residual, bias, norm.weight, norm.bias, norm.eps, size, width, num_warps=2)
    return residual


def try_out(device: torch.device) -> None:
    """Raises whatever keeps Triton from working, which is usually the lack of a C compiler."""
    with torch.cuda.device(device):
        x = torch.ones(16, 16, device=device)
        add_and_norm(x, x[0], nn.LayerNorm(16, device=device), x, x.clone())


@triton.jit
def _attend(
    qkv: tl.tensor,
    mixed: tl.tensor,
    bounds: tl.tensor,
    width: tl.constexpr,
    size: tl.constexpr,
    queries: tl.constexpr,
    keys: tl.constexpr,
) -> None:
    """Some queries of one head of one sequence, with a running softmax over its keys."""
    first = tl.load(bounds + tl.program_id(2))
    length = tl.load(bounds + tl.program_id(2) + 1) - first
    if tl.program_id(0) * queries < length:
        rows = tl.program_id(0) * queries + tl.arange(0, queries)[:, None]
        head = tl.program_id(1) * size + tl.arange(0, size)[None, :]
        sequence = qkv + first.to(tl.int64) * 3 * width + head
        q = tl.load(sequence + rows * 3 * width, rows < length, 0.0)
        most = tl.full([queries], -float("inf"), tl.float32)
        total, sums = tl.zeros([queries], tl.float32), tl.zeros([queries, size], tl.float32)
        for start in range(0, length, keys):
            others = start + tl.arange(0, keys)
            places, real = sequence + others[:, None] * 3 * width, others < length
            k = tl.load(places + width, real[:, None], 0.0)
            v = tl.load(places + 2 * width, real[:, None], 0.0)
            scores = tl.where(real[None, :], tl.dot(q, tl.trans(k)), -float("inf"))
            new_most = tl.maximum(most, tl.max(scores, 1))
            weights, kept = tl.exp(scores - new_most[:, None]), tl.exp(most - new_most)
            most, total = new_most, total * kept + tl.sum(weights, 1)
            sums = tl.dot(weights.to(v.dtype), v, sums * kept[:, None])
        out = mixed + (first + rows).to(tl.int64) * width + head
        tl.store(out, sums / total[:, None], rows < length)


@triton.jit
def _norm(
    states: tl.tensor,
    bias: tl.tensor,
    scale: tl.tensor,
    shift: tl.tensor,
    epsilon: tl.constexpr,
    size: tl.constexpr,
    width: tl.constexpr,
) -> None:
    columns = tl.arange(0, width)
    row, real = states + tl.program_id(0).to(tl.int64) * size + columns, columns < size
    x = tl.load(row, real, 0.0).to(tl.float32) + tl.load(bias + columns, real, 0.0)
    x = tl.where(real, x - tl.sum(x) / size, 0.0)
    x *= tl.rsqrt(tl.sum(x * x) / size + epsilon)
    tl.store(row, x * tl.load(scale + columns, real) + tl.load(shift + columns, real), real)
