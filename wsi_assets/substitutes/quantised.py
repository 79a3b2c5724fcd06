"""A linear layer that multiplies in int8, on x86 CPUs.

A few coordinates of a transformer's states are huge, and rounding to their scale would wipe out
the others. So each coordinate is first centred and evened out, and groups of 16 are mixed by a
Hadamard matrix; the weights undo both. Each piece is then rounded to a scale of its own, so that
its result does not depend on the rest of its batch.
"""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wsi_assets.compiled import compiled
from wsi_assets.substitutes.hardware import has_vnni

Floats = NDArray[np.float32]

MIXED = 16
_ZERO = 128
_GELU_REACH = 4.2


def _normal_polynomial() -> tuple[np.float32, ...]:
    """p, highest power first, such that 1/2 + x p(x²) is the normal distribution function."""
    x = np.cos(np.linspace(0, np.pi / 2, 200)) * _GELU_REACH
    wanted = [math.erf(each / math.sqrt(2)) / 2 for each in x]
    powers = (x[:, None] / _GELU_REACH) ** np.arange(17, 0, -2)
    fitted = np.linalg.lstsq(powers, wanted)[0] / _GELU_REACH ** np.arange(17, 0, -2)
    return tuple(fitted.astype(np.float32))


# The compiler can vectorise a polynomial, and cannot vectorise erf.
_NORMAL = _normal_polynomial()


class QuantisedDense:
    """Its first input shows it which coordinates are large, so that has to be a fixed one."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._unfitted: Tensor | None = weight.detach()
        self._bias = bias.detach().numpy()

    def __call__(self, x: Tensor) -> Tensor:
        products, steps = self._multiply(x)
        _restore(products.numpy(), steps, self._bias)
        return products

    def gelu(self, x: Tensor) -> Tensor:
        products, steps = self._multiply(x)
        _restore_with_gelu(products.numpy(), steps, self._bias, _NORMAL)
        return products

    def plus(self, x: Tensor, residual: Tensor) -> Tensor:
        return self(x).add_(residual)

    def _fit(self, weight: Tensor, x: Tensor) -> None:
        centre = x.mean(0)
        sizes = (x - centre).square().mean(0).sqrt()
        spread = torch.from_numpy(np.einsum("ij,ij->j", weight, weight) / len(weight)).sqrt()
        sizes = sizes.clamp(min=sizes.median()) / spread.clamp(min=1e-4)
        self._centre, self._evening = centre.numpy(), sizes.rsqrt().numpy()
        self._bias = self._bias + (weight @ centre).numpy()

        zeros = np.zeros_like(self._centre)
        undoing = 1 / (MIXED * self._evening)
        codes, steps = _rounded(weight.numpy(), zeros, undoing, not has_vnni())
        signed = torch.from_numpy(codes).bitwise_xor_(_ZERO).view(torch.int8)
        self._steps = torch.from_numpy(steps)
        self._offsets = -_ZERO * torch.from_numpy(signed.numpy().sum(1, np.int32)) * self._steps
        self._zeros = torch.zeros(len(steps), dtype=torch.int64)
        self._weight = torch.ops.onednn.qlinear_prepack(signed, list(x.shape))
        self._unfitted = None

    def _multiply(self, x: Tensor) -> tuple[Tensor, Floats]:
        x = x.float().contiguous()
        if self._unfitted is not None:
            self._fit(self._unfitted, x)
        codes, steps = _rounded(x.numpy(), self._centre, self._evening, False)
        inputs = (torch.from_numpy(codes), 1.0, 0)
        weights = (self._weight, self._steps, self._zeros, self._offsets)
        output: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
        return torch.ops.onednn.qlinear_pointwise(*inputs, *weights, *output), steps


@compiled
def _rounded(
    rows: Floats, centre: Floats, evening: Floats, in_pairs: bool
) -> tuple[NDArray[np.uint8], Floats]:
    """Each row, mixed and counted in steps of its own from `_ZERO`; and each row's step.

    Without VNNI, neighbouring products are summed in 16 bits. They fit if the weights are rounded
    `in_pairs`, which keeps the sum of each two within 128 steps.
    """
    width = rows.shape[1]
    codes, steps = np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32)
    mixed, spare = np.empty(width, np.float32), np.empty(width, np.float32)
    largest = np.empty(1, np.int32)
    for row in range(len(rows)):
        values, coded = rows[row], codes[row]
        for i in range(width):
            mixed[i] = (values[i] - centre[i]) * evening[i]
        _mix_quarters(mixed, spare)
        for part in range(0, width, width // 4):
            _mix_quarters(spare[part : part + width // 4], mixed[part : part + width // 4])
        # Without their signs, floats are in the order of their bits, and integers vectorise.
        bits, most = mixed.view(np.int32), np.int32(1 << 23)
        for i in range(width):
            most = max(most, np.int32(bits[i] & 0x7FFFFFFF))
        largest[0] = most
        size = largest.view(np.float32)[0]
        for i in range(0, width if in_pairs else 0, 2):
            size = max(size, abs(mixed[i] + mixed[i + 1]))
        steps[row], scale = size / np.float32(127), np.float32(127) / size
        for i in range(width):
            coded[i] = np.int32(mixed[i] * scale + np.float32(_ZERO + 0.5))
    return codes, steps


@compiled
def _mix_quarters(values: Floats, out: Floats) -> None:
    n = len(values) // 4
    a, b, c, d = values[:n], values[n:], values[2 * n :], values[3 * n :]
    w, x, y, z = out[:n], out[n:], out[2 * n :], out[3 * n :]
    for i in range(n):
        w[i], x[i] = a[i] + b[i] + c[i] + d[i], a[i] - b[i] + c[i] - d[i]
    for i in range(n):
        y[i], z[i] = a[i] + b[i] - c[i] - d[i], a[i] - b[i] - c[i] + d[i]


@compiled
def _restore(products: Floats, steps: Floats, bias: Floats) -> None:
    for row in range(len(products)):
        values, step = products[row], steps[row]
        for i in range(len(bias)):
            values[i] = values[i] * step + bias[i]


@compiled
def _restore_with_gelu(
    products: Floats, steps: Floats, bias: Floats, polynomial: tuple[np.float32, ...]
) -> None:
    reach = np.float32(_GELU_REACH)
    for row in range(len(products)):
        values, step = products[row], steps[row]
        for i in range(len(bias)):
            x = values[i] * step + bias[i]
            x = x if x > -reach else -reach
            near = x if x < reach else reach
            total = np.float32(0)
            for coefficient in polynomial:
                total = total * (near * near) + coefficient
            values[i] = x * (np.float32(0.5) + near * total)
