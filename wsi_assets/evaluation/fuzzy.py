"""SemEval-2013's measures of graded clusterings, as its official programs compute them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wsi_assets.evaluation.clusterings import entropy_of
from wsi_assets.evaluation.keys import Labels

Grades = NDArray[np.float64]
"""(labels, instances) weights. NaN marks an absent label, since one of weight 0 is present."""

_BIN_TOPS = np.arange(1, 11) / 10


def grades(instances: Sequence[Labels]) -> Grades:
    """Weights over their line's largest. Unless each label has exactly one, all count as 1."""
    rows = {name: None for labels in instances for name, _ in labels}
    places = {name: row for row, name in enumerate(rows)}
    matrix = np.full((len(places), len(instances)), np.nan)
    for column, labels in enumerate(instances):
        given = [weight for _, weight in labels if weight is not None]
        graded = len(given) == len(labels) == len(dict(labels)) and any(given)
        for name, weight in labels:
            matrix[places[name], column] = (weight or 0) / max(given) if graded else 1
    return matrix


def fuzzy_nmi(gold: Grades, system: Grades) -> float:
    gold, system = np.nan_to_num(gold), np.nan_to_num(system)
    bins = [np.searchsorted(_BIN_TOPS, side) for side in (gold, system)]
    senses, clusters = (np.array([entropy_of(np.bincount(row)) for row in side]) for side in bins)
    joint = np.array([[entropy_of(np.bincount(g * 10 + s)) for s in bins[1]] for g in bins[0]])

    def term(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> NDArray[np.float64]:
        share = first.astype(float) @ second.T / gold.shape[1]
        return -share * np.log(np.where(share > 0, share, 1))

    # A cluster that is a sense's complement predicts it well, but does not count as matching it.
    g, s = gold > 0, system > 0
    matching = term(g, s) + term(~g, ~s) >= term(g, ~s) + term(~g, s)
    mutual = np.where(matching, senses[:, None] + clusters - joint, 0)
    shared = (mutual.max(1, initial=0).sum() + mutual.max(0, initial=0).sum()) / 2
    most = max(senses.sum(), clusters.sum())
    # The official program gives NaN when neither side has any entropy. They then agree.
    return float(shared / most) if most else float(len(system) > 0)


def fuzzy_bcubed(gold: Grades, system: Grades) -> tuple[float, float]:
    """The two halves of the score: over pairs that share a sense, and that share a cluster."""
    sides = [_agreement(side) for side in (gold, system)]
    least = np.minimum(sides[0][0], sides[1][0])
    first, second = (
        float(
            ((least / np.where(agree > 0, agree, 1)).sum(1) / np.maximum(1, shares.sum(1))).mean()
        )
        for agree, shares in sides
    )
    return first, second


def _agreement(side: Grades) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """For each pair of different instances: how far they agree, and whether they share a label."""
    agree = np.zeros((side.shape[1],) * 2)
    shares = np.zeros(agree.shape, bool)
    for weights in side:
        having = np.flatnonzero(~np.isnan(weights))
        agree[np.ix_(having, having)] += 1 - abs(weights[having, None] - weights[having])
        shares[np.ix_(having, having)] = True
    np.fill_diagonal(agree, 0)
    np.fill_diagonal(shares, False)
    return agree, shares
