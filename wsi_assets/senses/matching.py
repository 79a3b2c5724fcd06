"""Giving one lemma's new senses the ids of the old senses that they continue."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

FEWEST_ANCHORS = 3
SHARED_WORDS = 0.4
_TRACE = 1e-3


@dataclass
class Old:
    sense: int
    retired: bool
    successor: int | None
    occurrences: float
    anchors: int
    landed: Counter[int]
    """How many of its anchors each new sense has."""
    words: set[int]


class New(NamedTuple):
    occurrences: float
    words: set[int]


class Matches(NamedTuple):
    ids: list[int]
    """Of each new sense."""
    origins: dict[int, int | None]
    """For each id that is issued now: the sense that it split from, if any."""
    successors: dict[int, int | None]
    """For each id that is retired, now or earlier: the sense that answers for it, if any."""


def match(olds: Sequence[Old], news: Sequence[New], fewest: int) -> Matches:
    """A new sense keeps an old one's id if each has more in common with the other than with any.

    `olds` has every id that the lemma was ever given. Under `fewest` occurrences it is not judged.
    """
    shared = {old.sense: _shared(old, news) for old in olds}
    live = [old for old in olds if not old.retired]
    # Too few uses, before or after, cannot show that the meaning has changed.
    uses = min(sum(each.occurrences for each in senses) for senses in (live, news))
    if len(live) == 1 and uses < fewest - 0.5 and not shared[live[0].sense]:
        shared[live[0].sense] = {0: _TRACE}
    heirs = {sense: max(own, key=own.__getitem__) for sense, own in shared.items() if own}

    ids, origins, unused = [], {}, max(old.sense for old in olds) + 1
    for number, new in enumerate(news):
        sources = {old.sense: shared[old.sense].get(number, 0) for old in live}
        source = max(sources, key=sources.__getitem__, default=-1)
        if heirs.get(source) == number:
            ids.append(source)
            continue
        origins[unused] = source if 2 * sum(sources.values()) >= new.occurrences else None
        ids.append(unused)
        unused += 1

    successors: dict[int, int | None] = {}
    for old in [*live, *(old for old in olds if old.retired)]:
        if old.sense in heirs and old.sense not in ids:
            successors[old.sense] = ids[heirs[old.sense]]
        elif old.sense not in ids:
            later = old.successor
            successors[old.sense] = later if later is None else successors.get(later, later)
    return Matches(ids, origins, successors)


def _shared(old: Old, news: Sequence[New]) -> dict[int, float]:
    """About how many occurrences `old` shares with each new sense.

    Once its text has gone, the sense that has its words stands in.
    """
    if old.landed.total() >= min(FEWEST_ANCHORS, old.anchors / 2) > 0 or not old.words:
        return {new: old.occurrences * count / old.anchors for new, count in old.landed.items()}
    overlap = [len(old.words & new.words) / len(old.words) for new in news]
    best = overlap.index(max(overlap))
    if overlap[best] < SHARED_WORDS:
        return {}
    return {best: overlap[best] * min(old.occurrences, news[best].occurrences)}
