"""Decide which of a table's columns hold the text, id, title and date."""

import re
from collections.abc import Sequence
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.document import Columns

# For each role, groups of usual names, best first. Two names from one group are a tie.
_USUAL_NAMES = {
    "text": (
        "text",
        "abstract abstractnote body content contents fulltext",
        "sentence passage paragraph document article review comment message description",
        "ab",
    ),
    "id": ("id", "docid documentid", "recordid", "pmid"),
    "title": ("title", "articletitle documenttitle headline", "ti"),
    "date": ("date", "publicationdate pubdate published", "year", "publicationyear pubyear"),
}
_MAX_LISTED = 30


def choose_columns(path: Path, header: Sequence[str], named: Columns) -> Columns:
    """The header's own spelling of each column, or `None` where the table has no such column."""
    chosen: dict[str, str | None] = {}
    for role in sorted(_USUAL_NAMES, key=lambda role: getattr(named, role) is None):
        name = getattr(named, role)
        free = header if name else [column for column in header if column not in chosen.values()]
        matches = matching_columns(free, role, name)
        if len(matches) != 1 and (name or role == "text"):
            raise SourceError(_explanation(path, header, role, name, matches))
        chosen[role] = matches[0] if len(matches) == 1 else None
    return Columns(**chosen)


def matching_columns(header: Sequence[str], role: str, name: str | None) -> list[str]:
    """The columns that `name` could mean. `None` asks for a guess, and "" for no column."""
    if name == "":
        return []
    if name is not None:
        exact = [column for column in header if column == name]
        return exact or [column for column in header if column_key(column) == column_key(name)]
    for group in _USUAL_NAMES[role]:
        if matches := [column for column in header if column_key(column) in group.split()]:
            return matches
    return []


def column_key(name: str) -> str:
    """What "Record ID", "record_id" and " recordId" have in common."""
    return re.sub(r"[\s_\ufeff-]", "", name).casefold()


def _explanation(
    path: Path, header: Sequence[str], role: str, name: str | None, matches: list[str]
) -> str:
    names = [column[:40] for column in header if column]
    listing = ", ".join(names[:_MAX_LISTED]) + (", …" if len(names) > _MAX_LISTED else "")
    if len(matches) > len(set(matches)):
        return f'{path} has more than one column "{matches[0]}". Rename all but one.'
    if matches:
        problem = f"more than one column that could be the {role}: {', '.join(matches)}"
    else:
        problem = f'no column "{name or role}"'
    return f"{path} has {problem}. Its columns are {listing}. Pass --{role}-column to wsi add."
