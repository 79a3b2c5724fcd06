"""Which words get senses, and the lemma that each is filed under."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

LONGEST_ACRONYM = 5
LONGEST_WORD = 64
_NUMBER = re.compile(r"\d+(s|st|nd|rd|th)?")


def fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()


@dataclass(frozen=True)
class Lexicon:
    """Plain tables, so that using a lexicon needs no spaCy. All entries are folded."""

    lemmas: dict[str, str]
    function_words: frozenset[str]
    excluded: frozenset[str] = frozenset()
    """The user's `stop_words`, which also rule out inflections and acronyms."""
    capitalised: dict[str, str] = field(default_factory=dict)
    """Lemmas for words written with a capital, where that changes them: Mars, German nouns."""

    def lemma(self, word: str) -> str | None:
        """The word's lemma, or `None` if it is not a content word."""
        form = fold(word)
        if not (1 < len(form) <= LONGEST_WORD) or _NUMBER.fullmatch(form):
            return None
        if "'" in form or "’" in form or form in self.excluded:
            return None
        if word.isupper() and len(form) <= LONGEST_ACRONYM:
            return form  # WHO is no pronoun, and AIDS no plural.
        if word[0].isupper() and (noun := self.capitalised.get(form)):
            return None if noun in self.excluded else noun
        lemma = self.lemmas.get(form, form)
        return None if form in self.function_words or lemma in self.excluded else lemma

    def save(self, path: Path) -> None:
        stored = {
            "lemmas": self.lemmas,
            "function_words": sorted(self.function_words),
            "excluded": sorted(self.excluded),
        }
        if self.capitalised:
            stored["capitalised"] = self.capitalised
        path.write_text(json.dumps(stored, sort_keys=True, separators=(",", ":")), "utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_bytes())
        return cls(
            stored["lemmas"],
            frozenset(stored["function_words"]),
            frozenset(stored["excluded"]),
            stored.get("capitalised", {}),
        )
