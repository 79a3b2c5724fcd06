"""Key files: one line of `word instance label[/weight] ...` for each instance."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.store.atomic import draft_of

Labels = list[tuple[str, float | None]]
"""A line's labels in order. A weight that was left out is `None`, and counts as 1."""


@dataclass(frozen=True, slots=True)
class Line:
    word: str
    instance: str
    labels: Labels


Key = list[Line]


def read_key(path: Path, unlabelled_outside: Key | None = None) -> Key:
    """A line needs a label, unless `unlabelled_outside` is given and lacks its instance."""
    needed = unlabelled_outside and instances_of(unlabelled_outside)
    try:
        text = path.read_text("utf-8-sig")
    except FileNotFoundError:
        raise SourceError(f"There is no key file {path}.") from None
    except UnicodeDecodeError:
        raise SourceError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    key = []
    for number, row in enumerate(text.split("\n"), 1):
        fields = list(takewhile(lambda field: not field.startswith("!!"), row.split()))
        if not fields or (needed and len(fields) == 2 and tuple(fields) not in needed):
            continue
        try:
            if len(fields) < 3:
                raise ValueError("it has no label")
            key.append(Line(fields[0], fields[1], [_label(field) for field in fields[2:]]))
        except ValueError as error:
            raise SourceError(
                f"{path}, line {number}: {error}. Write: word instance label[/weight] ..."
            ) from None
    if not key:
        raise SourceError(f"{path} has no instances.")
    return key


def _label(field: str) -> tuple[str, float | None]:
    label, slash, written = field.partition("/")
    try:
        weight = float(written) if slash else None
    except ValueError:
        weight = math.nan
    if not label:
        raise ValueError(f'"{field}" has no label before its weight')
    # Zero is let through, since keys that were submitted to the tasks have it.
    if weight is not None and not 0 <= weight < math.inf:
        raise ValueError(f'the weight of "{field}" is not a positive number')
    return label, weight


def write_key(path: Path, key: Iterable[Line]) -> None:
    with draft_of(path) as draft, draft.open("w", encoding="utf-8") as file:
        for line in key:
            labels = (name if w is None else f"{name}/{w:.6g}" for name, w in line.labels)
            print(line.word, line.instance, *labels, file=file)


def instances_of(key: Key) -> set[tuple[str, str]]:
    return {(line.word, line.instance) for line in key}


def weighted(labels: Labels) -> list[tuple[str, float]]:
    return [(label, 1.0 if weight is None else weight) for label, weight in labels]


def by_word(key: Iterable[Line]) -> dict[str, dict[str, Labels]]:
    """If an instance has several lines, the last one counts."""
    words: dict[str, dict[str, Labels]] = {}
    for line in key:
        words.setdefault(line.word, {})[line.instance] = line.labels
    return words


def paired(gold: Key, system: Key) -> Iterator[tuple[list[Labels], list[Labels]]]:
    """For each gold word, its instances' labels on both sides. One left out has no labels."""
    answers = by_word(system)
    for word, truths in by_word(gold).items():
        yield list(truths.values()), [answers.get(word, {}).get(each, []) for each in truths]
