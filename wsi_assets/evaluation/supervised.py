"""SemEval-2007's supervised evaluation: map clusters to senses on one part, and test on another."""

import zlib
from collections import Counter, defaultdict

from wsi_assets.evaluation.keys import Key, Labels, by_word, weighted

FOLDS = 10

Tally = tuple[int, int, int]
"""A word's correct answers, answers, and test instances."""


def supervised(train: Key, test: Key, system: Key) -> list[Tally]:
    known, answers = by_word(train), by_word(system)
    return [
        _tally(known.get(word, {}), truths, answers.get(word, {}))
        for word, truths in by_word(test).items()
    ]


def cross_validated(gold: Key, system: Key) -> list[Tally]:
    """Each tenth of a word's instances is tested on the mapping from the other nine."""
    answers = by_word(system)
    tallies = []
    for word, truths in by_word(gold).items():
        shuffled = sorted(truths, key=lambda instance: (zlib.crc32(instance.encode()), instance))
        folds = [{each: truths[each] for each in shuffled[n::FOLDS]} for n in range(FOLDS)]
        parts = [
            _tally({k: v for k, v in truths.items() if k not in fold}, fold, answers.get(word, {}))
            for fold in folds
        ]
        correct, answered, total = map(sum, zip(*parts, strict=True))
        tallies.append((correct, answered, total))
    return tallies


def _tally(train: dict[str, Labels], test: dict[str, Labels], system: dict[str, Labels]) -> Tally:
    mass: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for instance, senses in train.items():
        for cluster, weight in weighted(system.get(instance, [])):
            for sense, _ in senses:
                mass[cluster][sense] += weight / len(senses)

    outcomes: Counter[bool] = Counter()
    for instance, senses in test.items():
        votes: dict[str, float] = defaultdict(float)
        # Ties are common, so the official order of adding, and of breaking them, matters.
        for cluster, weight in sorted(weighted(system.get(instance, []))):
            if weight and (total := sum(mass[cluster].values())):
                for sense, amount in mass[cluster].items():
                    votes[sense] += weight * (amount / total)
        if votes:
            outcomes[max(sorted(votes), key=votes.__getitem__) in dict(senses)] += 1
    return outcomes[True], outcomes.total(), len(test)
