"""Ranking words by how much their senses depend on the group, beyond what chance would give."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

FALSE_ALARMS = 0.05
"""At most this often does a list hold any word whose senses do not really differ."""

Ints = NDArray[np.int64]
Floats = NDArray[Any]


class Cells(NamedTuple):
    """The nonzero cells of each word's table of groups by senses, each cell once."""

    word: Ints
    group: Ints
    sense: Ints
    uses: Floats

    @classmethod
    def summed(cls, word: Ints, group: Ints, sense: Ints, uses: Floats) -> Cells:
        """Words are numbered from 0 without gaps. Groups and senses have to be under 2**16."""
        keys, own = np.unique(word << 32 | group << 16 | sense, return_inverse=True)
        return cls(keys >> 32, keys >> 16 & 0xFFFF, keys & 0xFFFF, np.bincount(own, uses))

    def _totals(self, within: Ints) -> Floats:
        """For each cell, the uses in all its word's cells that agree with it in `within`."""
        own = np.unique(self.word << 16 | within, return_inverse=True)[1]
        return np.bincount(own, self.uses)[own]

    def tests(self) -> Floats:
        """(3, words): the G statistic, its greatest possible value and its degrees of freedom."""
        word, uses = self.word, self.uses
        of_word = np.bincount(word, uses)[word]
        of_group, of_sense = self._totals(self.group), self._totals(self.sense)
        g = 2 * np.bincount(word, uses * np.log(uses * of_word / (of_group * of_sense)))
        greatest = 2 * np.bincount(word, uses * np.log(of_word / of_group))
        groups, senses = (np.rint(np.bincount(word, uses / each)) for each in (of_group, of_sense))
        return np.array([g.clip(0), greatest, (groups - 1) * (senses - 1)])


def differences(tests: Floats) -> Floats:
    """For each word, from 0 (within chance) to 1 (the sense gives the group away).

    This is a lower confidence bound on the root of Theil's U, which is G over its greatest value.
    Noise adds at most the root of the chi-squared critical value to the root of G.
    """
    tested = tests[2] > 0
    g, greatest, freedom = tests[:, tested]
    distinct, own = np.unique(freedom, return_inverse=True)
    chance = chdtri(distinct, FALSE_ALARMS / max(1, len(g)))[own]
    bounds = np.zeros(len(tested))
    bounds[tested] = (np.sqrt(g) - np.sqrt(chance)) / np.sqrt(greatest)
    return bounds.clip(0)


def ranked(
    words: Sequence[str], scores: Floats, limit: int, explain: Callable[[str], dict[str, Any]]
) -> list[dict[str, Any]]:
    """The words that score highest, and above 0, each with what `explain` says of it."""
    best = sorted(
        np.flatnonzero(scores).tolist(), key=lambda word: (-scores[word].round(9), words[word])
    )
    return [
        {"word": words[word], "difference": round(float(scores[word]), 4)} | explain(words[word])
        for word in best[:limit]
    ]


def most_telling(counts: Ints) -> list[tuple[int, int]]:
    """In a table of groups by senses, the cell that most exceeds chance, and the best unlike it."""
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    excess = (counts - expected) / np.sqrt(expected.clip(1e-9))
    group, sense = divmod(int(excess.argmax()), counts.shape[1])
    excess[group], excess[:, sense] = -np.inf, -np.inf
    return sorted([(group, sense), divmod(int(excess.argmax()), counts.shape[1])])


def typical(group: str, sense: dict[str, Any], share: float) -> dict[str, Any]:
    """A described sense, as an entry of a ranked word's `contrast`."""
    kept = {key: sense[key] for key in ("sense", "label", "representatives")}
    return {"group": group, "share": share} | kept
