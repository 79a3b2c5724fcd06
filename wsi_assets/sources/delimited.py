"""Read CSV and TSV files, as programs and spreadsheets save them."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.columns import matching_columns
from wsi_assets.sources.document import Columns, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import MAX_RECORD, check_size, damaged, read_lines
from wsi_assets.sources.table_layout import Layout, filled_width, find_layout
from wsi_assets.sources.tables import Row, table_documents

_LAYOUT_LINES = 50


def read_delimited(file: SourceFile, named: Columns) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    layout = find_layout(list(islice(read_lines(file.path), _LAYOUT_LINES)), named.text)
    if layout is None:
        raise SourceError(f"{file.path} has no header in its first {_LAYOUT_LINES} lines. Add one.")
    return table_documents(file, layout.header, _rows(file.path, layout), named)


def has_tabbed_header(path: Path, named: Columns) -> bool:
    """Whether a text file is really a table, as Excel's "Text (Tab delimited)" files are."""
    header = next(read_lines(path), "").split("\t")
    return len(header) > 1 and bool(matching_columns(header, "text", named.text))


def _rows(path: Path, layout: Layout) -> Iterator[tuple[int, Row]]:
    width = len(layout.header)
    short_rows = 0
    for number, cells, is_ended in _records(path, layout):
        if filled_width(cells) > width:
            raise SourceError(
                f"{path}, line {number}, has {filled_width(cells)} cells but the header has "
                f"{width}. Put quotes around cells that hold {layout.separator!r}."
            )
        if len(cells) < width and filled_width(cells):
            # Some programs leave out empty last cells, so only a lone short row proves a cut.
            if not is_ended and not short_rows:
                raise damaged(path, f"it ends in the middle of the row at line {number}")
            short_rows += 1
        is_repeated_header = [cell.strip("\ufeff ") for cell in cells[:width]] == layout.header
        if width == 1 or not is_repeated_header:
            yield number, dict(zip(layout.header, cells + [""] * width, strict=False))


def _records(path: Path, layout: Layout) -> Iterator[tuple[int, list[str], bool]]:
    """Each record's first line number, its cells, and whether a line break ends it."""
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
        try:
            records = [next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            records = [line.removesuffix("\n").split("\t") for line in held]
            if not _is_unquoted_tsv(layout, held, error):
                raise SourceError(
                    f"{path}, line {number}, has a quote that is not closed properly ({error}). "
                    'If the file is cut short, export it again; else write each " in a cell as "".'
                ) from error
        for offset, cells in enumerate(records):
            yield number + offset, cells, held[-1].endswith("\n")
        number += len(held)
        held.clear()
        size = 0


def _is_unquoted_tsv(layout: Layout, lines: list[str], error: csv.Error) -> bool:
    """Many TSV files never quote, so a cell that starts with a quotation mark means just that."""
    is_cut = "end of data" in str(error) and not lines[-1].endswith("\n")
    tabs = {line.count("\t") for line in lines if line.strip()}
    return layout.separator == "\t" and not is_cut and tabs == {len(layout.header) - 1}
