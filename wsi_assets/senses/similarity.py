"""How alike two occurrences of a lemma are, and what counts as alike for a given model."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.senses.evidence import Evidence
from wsi_assets.store.tables import run_bounds
from wsi_assets.substitutes.sketches import directions

Floats = NDArray[np.float32]

SUBSTITUTE_SHARE = 0.3
"""Of the similarity. The rest is the cosine of the sketches."""
NAME_PENALTY = 0.15
"""The share of their similarity that a name and a lower-case word lose."""


def rank_weights(k: int) -> Floats:
    """What each of an occurrence's substitutes counts for, best first."""
    weights = (np.arange(k, dtype=np.float32) + 2) ** -0.5
    return weights / np.linalg.norm(weights)


def similarities(sample: Evidence) -> Floats:
    """(occurrences, occurrences) cosines, of the sketches and the substitutes together."""
    rows, k = sample.substitutes.shape
    _, ids, counts = np.unique(sample.substitutes, return_inverse=True, return_counts=True)
    # A substitute that appears once links nothing. All such go to column 0, which is dropped.
    columns = np.where(counts > 1, np.cumsum(counts > 1), 0)
    bags = np.zeros((rows, columns.max() + 1), np.float32)
    np.put_along_axis(bags, columns[ids.reshape(rows, k)], rank_weights(k), 1)
    points = np.hstack(
        [
            directions(sample.sketches) * (1 - SUBSTITUTE_SHARE) ** 0.5,
            bags[:, 1:] * SUBSTITUTE_SHARE**0.5,
        ]
    )
    cosines = points @ points.T
    np.fill_diagonal(cosines, 1)
    return cosines


def case_agreement(first: NDArray[np.number], second: NDArray[np.number]) -> Floats:
    """The factor on each pair's similarity, given their (mean) letter cases."""
    clash = np.minimum(0, np.multiply.outer(first, second, dtype=np.float32))
    return 1 + NAME_PENALTY * clash


@dataclass(frozen=True)
class Scale:
    """A model's typical similarities, measured with no labels on its calibration text."""

    same_sense: float
    """Between uses of a lemma in one document, which nearly always share their sense."""
    any_sense: float
    """Between uses of a lemma in different documents."""

    @property
    def usual_distance(self) -> float:
        """1 less the cosine between the senses of two unrelated uses of a lemma."""
        return 1 - self.any_sense / self.same_sense

    @classmethod
    def measure(cls, calibration: pa.Table) -> Self:
        rows = calibration.sort_by("lemma")
        evidence, documents = Evidence.of(rows), rows["passage"].to_numpy()
        bounds = run_bounds(rows["lemma"].combine_chunks().dictionary_encode().indices.to_numpy())
        pairs = []
        for own in map(slice, bounds, bounds[1:]):
            if (count := own.stop - own.start) > 1:
                first, second = np.triu_indices(count, 1)
                together = documents[own][first] == documents[own][second]
                # Frequent lemmas have most of the pairs, and would drown out the others.
                weights = np.full(len(first), 1 / count)
                pairs.append([similarities(evidence[own])[first, second], together, weights])
        cosines, together, weights = np.hstack(pairs)
        same, other = (np.average(cosines, weights=weights * m) for m in (together, 1 - together))
        return cls(float(same), float(other))
