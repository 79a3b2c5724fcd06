"""How alike two occurrences of a lemma are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Floats

SUBSTITUTE_SHARE = 0.3
"""Of the similarity. The rest is the cosine of the sketches."""
NAME_PENALTY = 0.15
"""The share of their similarity that a name and a lower-case word lose."""

_DENSE_SHARE = 0.1


class Scale(NamedTuple):
    """A model's typical similarities, measured with no labels on its calibration text."""

    same_sense: float
    """Between uses of a lemma in one document, which nearly always share their sense."""
    any_sense: float
    """Between uses of a lemma in different documents."""
    other_case: float
    """Between a capitalised and a lower-case use of a lemma in one document."""
    other_form: float
    """Between two forms of a lemma in one document, such as a singular and a plural."""


@compiled
def rank_weights(k: int) -> Floats:
    """What each of an occurrence's substitutes counts for, best first."""
    weights, total = np.empty(k, np.float32), 0.0
    for rank in range(k):
        total += 1 / (rank + 2)
    for rank in range(k):
        weights[rank] = np.sqrt(1 / (rank + 2) / total)
    return weights


@compiled
def case_agreement(first: float, second: float) -> np.float32:
    """The factor on a pair's similarity, given their (mean) letter cases."""
    clash = np.float32(first) * np.float32(second)
    return np.float32(1) + np.float32(NAME_PENALTY) * (clash if clash < 0 else np.float32(0))


@compiled
def directions(sketches: NDArray[np.uint8], decoded: Floats) -> Floats:
    """(occurrences, 160) unit vectors. `decoded` has the four coordinates of each byte."""
    points = np.empty((len(sketches), sketches.shape[1] * 4), np.float32)
    # As complex numbers, four coordinates move in one instruction.
    fours, table = points.view(np.complex128), decoded.view(np.complex128)
    for row in range(len(points)):
        for byte in range(sketches.shape[1]):
            fours[row, byte] = table[sketches[row, byte], 0]
        point, total = points[row], np.float32(0)
        for i in range(len(point)):
            total += point[i] * point[i]
        shrink = np.float32(1) / np.sqrt(total)
        for i in range(len(point)):
            point[i] *= shrink
    return points


@compiled
def similarities(points: Floats, nodes: NDArray[np.int32], counts: NDArray[np.int32]) -> Floats:
    """(occurrences, occurrences) cosines, of the sketches and the substitutes together."""
    rows, k = nodes.shape
    ranks, width = rank_weights(k), points.shape[1]
    # Common substitutes join the matrix product. The others link few pairs, one at a time.
    columns = np.zeros(len(counts), np.int32)
    for node in range(len(counts)):
        if counts[node] > 4 + _DENSE_SHARE * rows:
            columns[node] = width
            width += 1
    joined = np.zeros((rows, width), np.float32)
    for row in range(rows):
        for i in range(points.shape[1]):
            joined[row, i] = points[row, i] * np.float32(np.sqrt(1 - SUBSTITUTE_SHARE))
        for rank in range(k):
            if columns[nodes[row, rank]]:
                joined[row, columns[nodes[row, rank]]] = ranks[rank] * np.sqrt(SUBSTITUTE_SHARE)
    cosines = joined @ joined.T

    ends = np.zeros(len(counts), np.int32)
    for node in range(1, len(counts)):
        ends[node] = ends[node - 1] + counts[node - 1]
    holders, weights = np.empty(nodes.size, np.int32), np.empty(nodes.size, np.float32)
    for row in range(rows):
        for rank in range(k):
            node = nodes[row, rank]
            holders[ends[node]], weights[ends[node]] = row, ranks[rank] * SUBSTITUTE_SHARE
            ends[node] += 1
    for row in range(rows):
        for rank in range(k):
            node = nodes[row, rank]
            if not columns[node]:
                for held in range(ends[node] - counts[node], ends[node]):
                    cosines[row, holders[held]] += ranks[rank] * weights[held]
        cosines[row, row] = 1
    return cosines


@compiled
def disregard_inflection(cosines: Floats, lengths: NDArray[np.uint8], scale: Scale) -> None:
    """Give back, in place, what two occurrences lose by being different forms of their lemma.

    A word's length stands for its form, which is not stored.
    """
    gain = np.float32(scale.same_sense / scale.other_form)
    for row in range(len(lengths)):
        alike, own = cosines[row], lengths[row]
        for i in range(len(lengths)):
            alike[i] = alike[i] if lengths[i] == own else min(np.float32(1), alike[i] * gain)
