"""Measures that compare two hard clusterings of one word's instances."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
"""(gold senses, clusters) counts."""


def contingency(senses: Sequence[str], clusters: Sequence[str]) -> Table:
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (senses, clusters))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return table


def entropy_of(counts: NDArray[np.number]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0


def fscore(table: Table) -> float:
    """Each sense's F with its best cluster, weighted by the sense's size."""
    senses = table.sum(1)
    return float(np.average((2 * table / (senses[:, None] + table.sum(0))).max(1), weights=senses))


def purity(table: Table) -> float:
    return float(table.max(0).sum() / table.sum())


def entropy(table: Table) -> float:
    """The entropy of senses within clusters, as a share of the most that it could be."""
    within = entropy_of(table) - entropy_of(table.sum(0))
    return max(0.0, within / np.log(len(table))) if len(table) > 1 else 0.0


def v_measure(table: Table) -> float:
    senses, clusters = entropy_of(table.sum(1)), entropy_of(table.sum(0))
    shared = max(0.0, senses + clusters - entropy_of(table))
    return harmonic_mean(shared / senses if senses else 1, shared / clusters if clusters else 1)


def paired_fscore(table: Table) -> float:
    """F over pairs of instances. As in the official scorer, a lone instance pairs with itself."""
    senses, clusters = table.sum(1), table.sum(0)
    shared = (table * (table - 1) / 2).sum() + table[senses == 1][:, clusters == 1].sum()
    gold, found = (np.maximum(1, sizes * (sizes - 1) / 2).sum() for sizes in (senses, clusters))
    return harmonic_mean(shared / found, shared / gold)


def bcubed(table: Table) -> float:
    precision = (table**2 / table.sum(0)).sum() / table.sum()
    recall = (table**2 / table.sum(1)[:, None]).sum() / table.sum()
    return harmonic_mean(precision, recall)
