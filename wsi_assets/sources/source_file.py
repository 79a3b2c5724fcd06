"""A file whose format is known."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: Path
    format: str
    """What `recognise` returns, or `lines` for a text file that holds many documents."""
    name: str
    """The path below the folder that the user gave, else the file's name."""

    @property
    def revises(self) -> bool:
        """Whether a record replaces earlier ones with the same id."""
        return self.format in ("wikipedia", "wikiextractor", "wikiextractor_json", "pubmed")
