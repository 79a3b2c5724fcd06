"""Choosing one sense of each word, so that the senses fit together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_ROUNDS = 4


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.divide(vectors, np.maximum(lengths, np.finfo(np.float32).tiny))


def most_compact(choices: Sequence[Floats]) -> tuple[list[int], Floats]:
    """A row of each word's (senses, dimensions) unit vectors, and the sum of those rows.

    The longest sum has the highest mean cosine between pairs. It is sought from every sense in
    turn: each word takes its nearest sense, and then again the one nearest to the others' sum.
    Ties go to the earlier row.
    """
    starts = np.concatenate(choices)
    picks = [(starts @ senses.T).argmax(1) for senses in choices]
    sums = np.zeros_like(starts)
    for senses, picked in zip(choices, picks, strict=True):
        sums += senses[picked]
    for _ in range(_ROUNDS):
        for senses, picked in zip(choices, picks, strict=True) if len(choices) > 1 else ():
            sums -= senses[picked]
            picked[:] = (sums @ senses.T).argmax(1)
            sums += senses[picked]
    best = np.linalg.norm(sums, axis=1).round(4).argmax()
    return [int(picked[best]) for picked in picks], sums[best]
