"""A sketch is a word's hidden state in 40 bytes: 160 calibrated coordinates of two bits each."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from wsi_assets.substitutes.detail import SKETCH_DIMENSIONS

if TYPE_CHECKING:
    from collections.abc import Callable

    from torch import Tensor, device

# The best four-level quantiser of a standard normal variable: its outer cut, and its levels.
_CUT = 0.9816
_LEVELS = np.array([-1.510, -0.4528, 0.4528, 1.510], np.float32)
_SHIFTS = np.arange(0, 8, 2)
DECODED = _LEVELS[np.arange(256)[:, None] >> _SHIFTS & 3]
"""The four coordinates that each byte stands for."""

_RIDGE = 0.3
_MOST_REPEATS = 6


@dataclass(frozen=True)
class Projection:
    centre: NDArray[np.float32]
    matrix: NDArray[np.float32]
    """(hidden size, 160)."""

    @classmethod
    def fit(cls, states: NDArray[np.float32], groups: NDArray[np.integer]) -> Self:
        """Find the directions that carry meaning, with no labels.

        A group is one lemma in one document, and nearly always has one sense. Whatever varies
        within groups (inflection, position, syntax) is therefore noise, and is whitened away.
        The leading principal components of the rest are kept, and turned so as to share their
        variance evenly, since each coordinate gets the same two bits.
        """
        centre = states.mean(0)
        states = states - centre
        sizes = np.bincount(groups)
        sums = np.zeros((len(sizes), states.shape[1]), np.float32)
        np.add.at(sums, groups, states)
        weights = np.minimum(1, _MOST_REPEATS / np.maximum(1, sizes - 1))[groups, None]
        noise = (states - (sums / sizes[:, None])[groups]) * np.sqrt(weights)
        spread, axes = np.linalg.eigh(noise.T @ noise)
        whitening = axes / np.sqrt(spread / spread.mean() + _RIDGE)

        white = states @ whitening
        white /= np.linalg.norm(white, axis=1, keepdims=True)
        leading = np.linalg.eigh(white.T @ white).eigenvectors[:, -SKETCH_DIMENSIONS:]
        turn = np.linalg.qr(np.random.default_rng(0).normal(size=[SKETCH_DIMENSIONS] * 2)).Q
        return cls(centre, (whitening @ leading @ turn[: leading.shape[1]]).astype(np.float32))

    def sketcher(self, on: device) -> Callable[[Tensor], Tensor]:
        """A function from (targets, hidden size) states to (targets, 40) bytes."""
        import torch

        centre, matrix, shifts = (
            torch.tensor(array, device=on) for array in (self.centre, self.matrix, _SHIFTS)
        )

        def sketch(states: Tensor) -> Tensor:
            point = (states - centre) @ matrix
            cut = _CUT * point.square().mean(1, keepdim=True).sqrt()
            codes = (point > -cut).int() + (point > 0) + (point > cut)
            return (codes.unflatten(1, (-1, 4)) << shifts).sum(2).to(torch.uint8)

        return sketch

    def save(self, folder: Path) -> None:
        np.save(folder / "centre.npy", self.centre)
        np.save(folder / "projection.npy", self.matrix)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(np.load(folder / "centre.npy"), np.load(folder / "projection.npy"))
