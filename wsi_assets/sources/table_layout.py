"""Find a delimited file's separator and its header, which may stand below a title."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from wsi_assets.sources.columns import matching_columns

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str
    header: list[str]
    header_end: int
    """The number of lines up to and including the header."""
    padded: bool
    """Whether a space follows each separator."""


def find_layout(lines: list[str], text_column: str | None) -> Layout | None:
    """The best reading of a file's first lines, or `None` if they are all blank."""

    def merit(candidate: tuple[Layout, bool]) -> tuple[bool, bool, int, int]:
        layout, fits = candidate
        has_text = bool(matching_columns(layout.header, "text", text_column))
        width = len(layout.header)
        return has_text, fits and width > 1, -layout.header_end if has_text else 0, width

    candidates = [found for separator in _SEPARATORS for found in _candidates(lines, separator)]
    return max(candidates, key=merit)[0] if candidates else None


def filled_width(cells: list[str]) -> int:
    """The number of cells, not counting blank ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _candidates(lines: list[str], separator: str) -> Iterator[tuple[Layout, bool]]:
    """Rows wider than all above them, and whether most rows below have as many cells."""
    reader = csv.reader(lines, delimiter=separator)
    rows = []
    with suppress(csv.Error):
        for cells in reader:
            if filled_width(cells) and not cells[0].lower().startswith("sep="):
                rows.append((reader.line_num, cells))
    widest = 0
    for index, (end, cells) in enumerate(rows):
        width = filled_width(cells)
        if width <= widest:
            continue
        if not cells[0].startswith("#"):
            widest = width
        below = [width <= len(row) and filled_width(row) <= width for _, row in rows[index + 1 :]]
        padded = width > 1 and all(cell.startswith(" ") for cell in cells[1:width])
        header = [cell.strip().strip('"') for cell in cells[:width]]
        # In a table of one column, commas are part of the text.
        layout = Layout(separator if len(cells) > 1 else _NO_SEPARATOR, header, end, padded)
        yield layout, 2 * sum(below) >= len(below)
