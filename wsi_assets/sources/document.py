"""What every reader yields, and what it may be told about a table."""

from dataclasses import dataclass, field

_KEPT_CHARACTERS = 100_000


@dataclass(slots=True)
class Document:
    """One record of a source file. Blank lines in `text` separate its paragraphs."""

    id: str
    text: str = ""
    title: str = ""
    date: str | None = None
    """ISO 8601, as precise as the source: `2021`, `2021-06` or `2021-06-14`."""
    fields: dict[str, str] = field(default_factory=dict)
    """The user's other columns."""
    version: int = 0
    dropped: str | None = None
    """Why the record gives no text. It is still yielded, to be counted and replace older ones."""
    trimmed: str | None = None
    """What was cut off the text, to be counted."""
    keys: list[str] = field(default_factory=list)
    """The work's identifiers, such as `doi:10.1/a`."""
    is_exported: bool = False
    """Whether it is from a database's export, which other files may overlap."""


MALFORMED = "malformed"
DELETED = "deleted"
"""The `dropped` reason of a record that withdraws every earlier version of its id."""


@dataclass(frozen=True, slots=True)
class BadRecord:
    """A record that cannot be read, in a file whose other records can."""

    cause: str
    """Follows the place, as in "line 3 is not a JSON object"."""
    content: str

    def at(self, place: str) -> Document:
        """What stands for it among the documents, to be counted and set aside."""
        content = self.content[:_KEPT_CHARACTERS].encode(errors="backslashreplace").decode()
        fields = {"place": place, "cause": self.cause, "content": content}
        return Document(place, fields=fields, dropped=MALFORMED)


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns that the user named. `None` leaves the choice to the reader."""

    text: str | None = None
    id: str | None = None
    title: str | None = None
    date: str | None = None
