"""Read CSV and TSV files, as programs and spreadsheets save them."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.columns import matching_columns
from wsi_assets.sources.document import BadRecord, Columns, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import MAX_RECORD, check_size, damaged, read_lines
from wsi_assets.sources.table_layout import Layout, filled_width, find_layout
from wsi_assets.sources.tables import Row, table_documents

_LAYOUT_LINES = 50
_TITLE_LINES = 4


def read_delimited(file: SourceFile, named: Columns) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    layout = find_layout(list(islice(read_lines(file.path), _LAYOUT_LINES)), named.text)
    if layout is None:
        raise SourceError(f"{file.path} has no header in its first {_LAYOUT_LINES} lines. Add one.")
    return table_documents(file, layout.header, _rows(file.path, layout), named)


def has_tabbed_header(path: Path, named: Columns) -> bool:
    """Whether a text file is really a table, as Excel's "Text (Tab delimited)" files are."""
    rows = (line.split("\t") for line in islice(read_lines(path), _TITLE_LINES + 1))
    # Web of Science's first column is "PT", and its abstracts may have been left out.
    return any(
        filled_width(cells) > 1
        and (cells[0] == "PT" or matching_columns(cells, "text", named.text))
        for cells in rows
    )


def _rows(path: Path, layout: Layout) -> Iterator[tuple[int, Row | BadRecord]]:
    width = len(layout.header)
    short_rows = 0
    for number, cells, written in _records(path, layout):
        if cells is None:
            yield number, BadRecord('has a " inside quotes that is not written as ""', written)
            continue
        if filled_width(cells) > width:
            cause = (
                f"has {filled_width(cells)} cells but the header has {width}"
                f" (a cell that holds {layout.separator!r} needs quotes)"
            )
            yield number, BadRecord(cause, written)
            continue
        if len(cells) < width and filled_width(cells):
            # Some programs leave out empty last cells, so only a lone short row proves a cut.
            if not written.endswith("\n") and not short_rows:
                raise damaged(path, f"it ends in the middle of the row at line {number}")
            short_rows += 1
        is_repeated_header = [cell.strip("\ufeff ") for cell in cells[:width]] == layout.header
        if width == 1 or not is_repeated_header:
            yield number, dict(zip(layout.header, cells + [""] * width, strict=False))


def _records(path: Path, layout: Layout) -> Iterator[tuple[int, list[str] | None, str]]:
    """Each record's first line number, its cells if they can be told apart, and its lines."""
    held: list[str] = []
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in islice(read_lines(path), layout.header_end, None):
            check_size(path, size := size + len(line), "Look for a quote that is never closed.")
            held.append(line)
            yield line

    reader = csv.reader(
        lines(), delimiter=layout.separator, skipinitialspace=layout.padded, strict=True
    )
    number = layout.header_end + 1
    while True:
        cells, fault = None, ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            fault = str(error)
        is_cut = "end of data" in fault and not held[-1].endswith("\n")
        if (fault or len(held) > 1) and not is_cut and _is_unquoted_tsv(layout, held):
            for offset, line in enumerate(held):
                yield number + offset, line.removesuffix("\n").split("\t"), line
        # A fault stays within its row only if that is one line whose quotes pair up.
        elif fault and (len(held) > 1 or held[0].count('"') % 2):
            raise SourceError(
                f"{path}, line {number}, has a quote that is not closed properly ({fault}). "
                'If the file is cut short, export it again; else write each " in a cell as "".'
            )
        else:
            yield number, cells, "".join(held)
        number += len(held)
        held.clear()
        size = 0


def _is_unquoted_tsv(layout: Layout, lines: list[str]) -> bool:
    """Many TSV files never quote, so a cell that starts with a quotation mark means just that."""
    tabs = {line.count("\t") for line in lines if line.strip()}
    # Web of Science ends each row with one more tab.
    return layout.separator == "\t" and tabs <= {len(layout.header) - 1, len(layout.header)}
