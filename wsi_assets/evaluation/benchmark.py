"""What every benchmark set comes to: marked words in context, and a way to score a key for them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.evaluation.keys import Key
from wsi_assets.evaluation.scorers import Scores


@dataclass(frozen=True, slots=True)
class Instance:
    word: str
    id: str
    text: str
    start: int
    end: int

    @classmethod
    def between(cls, word: str, name: str, before: str, target: str, after: str) -> Instance:
        # Markup often pads its target, and some tokenizers make pieces of doubled spaces.
        if target[:1].isspace():
            before = before.rstrip() + " "
        if target[-1:].isspace():
            after = " " + after.lstrip()
        before, target = before.lstrip(), target.strip()
        text = before + target + after.rstrip()
        return cls(word, name, text, len(before), len(before) + len(target))

    @classmethod
    def among(cls, word: str, name: str, tokens: list[str], place: int) -> Instance:
        before, (target, *after) = tokens[:place], tokens[place:]
        return cls.between(word, name, " ".join([*before, ""]), target, " ".join(["", *after]))


@dataclass(frozen=True)
class Benchmark:
    instances: list[Instance]
    gold: Key
    score: Callable[[Key], Scores]
    graded: bool = False
    """Whether the task's keys take several weighted labels for an instance."""
    entries: dict[str, Key] = field(default_factory=dict)
    """Other systems' keys, to be scored in the same way."""


def files_in(folder: Path, pattern: str) -> list[Path]:
    if files := sorted(folder.rglob(pattern)):
        return files
    raise SourceError(f"There is no {pattern} under {folder}. Pass the set's folder as --data.")
