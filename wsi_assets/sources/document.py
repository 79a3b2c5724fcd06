"""What every reader yields, and what it may be told about a table."""

from dataclasses import dataclass, field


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


DELETED = "deleted"
"""The `dropped` reason of a record that withdraws every earlier version of its id."""


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns that the user named. `None` leaves the choice to the reader."""

    text: str | None = None
    id: str | None = None
    title: str | None = None
    date: str | None = None
