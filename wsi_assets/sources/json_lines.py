"""Read files of one JSON object a line."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.columns import column_key
from wsi_assets.sources.document import Columns, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import damaged, read_lines
from wsi_assets.sources.tables import Row, cell_text, table_documents

_HEADER_LINES = 1000
"""Records may leave keys out, so the columns are gathered from this many."""


def read_json_lines(file: SourceFile, named: Columns) -> Iterator[Document]:
    header: list[str] = []
    spellings: dict[str, str] = {}
    for _, record in islice(read_objects(file.path), _HEADER_LINES):
        # "Text" in one record is "text" in another, but side by side they are two columns.
        new = [key for key in record or () if column_key(key) not in spellings]
        header += new
        spellings |= {column_key(key): key for key in new}
    rows = (
        (number, record and _respelled(record, spellings))
        for number, record in read_objects(file.path)
    )
    return table_documents(file, header, rows, named)


def read_objects(path: Path) -> Iterator[tuple[int, Row | None]]:
    """Each line's number and object, or `None` for a line that is not one."""
    good = bad = 0
    for number, line in enumerate(read_lines(path), 1):
        # Files joined with `cat` have a byte order mark at each seam, and an array written with
        # one object a line has brackets and commas.
        content = line.strip("\ufeff[], \t\n")
        if not content:
            continue
        record = _parse(content)
        if record is not None:
            good += 1
        elif good and not line.endswith("\n"):
            raise damaged(path, f"it ends in the middle of line {number}")
        else:
            bad += 1
        if not good and bad >= _HEADER_LINES:
            break
        yield number, record
    if bad and not good:
        raise SourceError(f"{path} is not JSON Lines. Save it with one JSON object a line.")


def _parse(line: str) -> Row | None:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None
    return (
        {cell_text(key): value for key, value in record.items()} if type(record) is dict else None
    )


def _respelled(record: Row, spellings: dict[str, str]) -> Row:
    names = {key: spellings.get(column_key(key), key) for key in record}
    return {key if usual in record else usual: record[key] for key, usual in names.items()}
