"""Read files of one JSON object a line."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.columns import column_key
from wsi_assets.sources.document import BadRecord, Columns, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import damaged, read_lines
from wsi_assets.sources.tables import SURROGATE, Row, cell_text, table_documents

_HEADER_LINES = 1000
"""Records may leave keys out, so the columns are gathered from this many."""
MAX_DEPTH = 100


def read_json_lines(file: SourceFile, named: Columns) -> Iterator[Document]:
    header: list[str] = []
    spellings: dict[str, str] = {}
    for _, record in islice(read_objects(file.path), _HEADER_LINES):
        if isinstance(record, BadRecord):
            continue
        # "Text" in one record is "text" in another, but side by side they are two columns.
        new = [key for key in record if column_key(key) not in spellings]
        header += new
        spellings |= {column_key(key): key for key in new}
    rows = (
        (number, record if isinstance(record, BadRecord) else _respelled(record, spellings))
        for number, record in read_objects(file.path)
    )
    return table_documents(file, header, rows, named)


def read_objects(path: Path) -> Iterator[tuple[int, Row | BadRecord]]:
    """Each line's number and object."""
    good = bad = 0
    for number, line in enumerate(read_lines(path, "surrogateescape"), 1):
        # Files joined with `cat` have a byte order mark at each seam, and an array written with
        # one object a line has brackets and commas.
        content = line.strip("\ufeff[], \t\n")
        if not content:
            continue
        record = _parse(content)
        if not isinstance(record, BadRecord):
            good += 1
        elif good and not line.endswith("\n"):
            raise damaged(path, f"it ends in the middle of line {number}")
        else:
            bad += 1
        if not good and bad >= _HEADER_LINES:
            break
        yield number, record
    if bad and not good:
        raise SourceError(
            f"{path} is not JSON Lines in UTF-8. Save it with one JSON object a line."
        )


def _parse(line: str) -> Row | BadRecord:
    if not line.isascii() and SURROGATE.search(line):
        return BadRecord("is not UTF-8", line)
    try:
        record = json.loads(line, strict=False)
        is_too_deep = line.count("{") + line.count("[") > MAX_DEPTH and _is_too_deep(record)
    except ValueError as error:
        return BadRecord(f"is not JSON ({str(error).partition(':')[0]})", line)
    except RecursionError:
        is_too_deep = True
    if is_too_deep:
        return BadRecord(f"nests more than {MAX_DEPTH} deep", line)
    if type(record) is not dict:
        return BadRecord("is not a JSON object", line)
    return {cell_text(key): value for key, value in record.items()}


def _is_too_deep(value: object, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return depth > MAX_DEPTH or any(_is_too_deep(member, depth + 1) for member in members)


def _respelled(record: Row, spellings: dict[str, str]) -> Row:
    names = {key: spellings.get(column_key(key), key) for key in record}
    return {key if usual in record else usual: record[key] for key, usual in names.items()}
