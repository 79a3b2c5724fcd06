"""Each task's scores for a whole key, with bootstrap intervals over its words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsi_assets.errors import SourceError
from wsi_assets.evaluation import clusterings, fuzzy
from wsi_assets.evaluation.keys import Key, Labels, instances_of, paired, read_key, weighted
from wsi_assets.evaluation.supervised import cross_validated, supervised

RESAMPLES = 1000


@dataclass(frozen=True)
class Scores:
    """Scores that follow from the column sums of one row for each word."""

    words: NDArray[np.float64]
    of_sums: Callable[[list[float]], dict[str, float]]

    def values(self) -> dict[str, float]:
        return self.of_sums(self.words.sum(0).tolist())

    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals, from drawing the words again with replacement."""
        count = len(self.words)
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        samples = [self.of_sums(sums) for sums in (draws @ self.words).tolist()]
        spans = {
            name: np.quantile([s[name] for s in samples], [0.025, 0.975]) for name in samples[0]
        }
        return {name: (float(low), float(high)) for name, (low, high) in spans.items()}

    def __or__(self, other: Scores) -> Scores:
        split = self.words.shape[1]
        return Scores(
            np.hstack([self.words, other.words]),
            lambda sums: self.of_sums(sums[:split]) | other.of_sums(sums[split:]),
        )

    def with_average(self) -> Scores:
        """Add `avg`, the geometric mean of a task's two scores."""

        def of_sums(sums: list[float]) -> dict[str, float]:
            scores = self.of_sums(sums)
            return scores | {"avg": math.sqrt(math.prod(scores.values()))}

        return Scores(self.words, of_sums)


def score_files(
    task: str, gold_file: Path, key_file: Path, train_file: Path | None
) -> tuple[Scores, float]:
    """The scores, and the share of the gold instances that the key has a line for."""
    gold = read_key(gold_file)
    # Entries to the 2013 task labelled an earlier release, and left some of its instances bare.
    key = read_key(key_file, gold if task == "semeval2013" else None)
    tested, labelled = instances_of(gold), instances_of(key)
    if not (coverage := len(tested & labelled) / len(tested)):
        raise SourceError(f"{key_file} has none of the instances of {gold_file}.")
    if task != "semeval2007":
        return (semeval2010 if task == "semeval2010" else semeval2013)(gold, key), coverage
    train = read_key(train_file) if train_file else None
    if train and (instances_of(train) & tested or not instances_of(train) & labelled):
        raise SourceError(
            f"{train_file} has to hold instances that {key_file} labels and {gold_file} does not."
        )
    return semeval2007(gold, key, train), coverage


def semeval2007(gold: Key, system: Key, train: Key | None = None) -> Scores:
    measures = [clusterings.fscore, clusterings.purity, clusterings.entropy]
    scores = _hard([gold], system, measures, _heaviest) | Scores(
        np.array(cross_validated(gold, system), float),
        lambda sums: {"cross_validated_recall": sums[0] / sums[2]},
    )
    if train is None:
        return scores
    return scores | Scores(
        np.array(supervised(train, gold, system), float),
        lambda sums: {
            "supervised_precision": sums[0] / max(1, sums[1]),
            "supervised_recall": sums[0] / sums[2],
        },
    )


def semeval2010(gold: Key, system: Key) -> Scores:
    # This task's scorers take a repeated instance's first line, and a line's first label.
    measures = [clusterings.v_measure, clusterings.paired_fscore]
    return _hard([gold], system[::-1], measures, _first).with_average()


def semeval2013(gold: Key, system: Key) -> Scores:
    words = []
    for sides in paired(gold, system):
        senses, clusters = map(fuzzy.grades, sides)
        words.append([1, fuzzy.fuzzy_nmi(senses, clusters), *fuzzy.fuzzy_bcubed(senses, clusters)])
    return Scores(
        np.array(words),
        lambda sums: {
            "fuzzy_nmi": sums[1] / sums[0],
            "fuzzy_bcubed": clusterings.harmonic_mean(sums[2], sums[3]) / sums[0],
        },
    ).with_average()


def bcubed(golds: Sequence[Key], system: Key, by_size: bool) -> Scores:
    """Each word's B-cubed F, averaged over the annotators and then over the words."""
    return _hard(golds, system, [clusterings.bcubed], _heaviest, by_size)


def _hard(
    golds: Sequence[Key],
    system: Key,
    measures: Sequence[Callable[[clusterings.Table], float]],
    choose: Callable[[Labels], str],
    by_size: bool = True,
) -> Scores:
    def rows(gold: Key) -> list[list[float]]:
        found = []
        for senses, clusters in paired(gold, system):
            table = clusterings.contingency([*map(_first, senses)], [*map(choose, clusters)])
            weight = len(senses) if by_size else 1
            found.append([weight, *(weight * measure(table) for measure in measures)])
        return found

    return Scores(
        np.mean([rows(gold) for gold in golds], 0),
        lambda sums: {m.__name__: s / sums[0] for m, s in zip(measures, sums[1:], strict=True)},
    )


def _first(labels: Labels) -> str:
    """Instances that a system left out form one cluster."""
    return labels[0][0] if labels else ""


def _heaviest(labels: Labels) -> str:
    """Labels that tie form a new one, in the order of their line."""
    most = max((weight for _, weight in weighted(labels)), default=0)
    return ".".join(label for label, weight in weighted(labels) if weight == most)
