"""Cut a file of tagged lines, such as RIS, into records."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wsi_assets.sources.document import BadRecord
from wsi_assets.sources.streams import check_size, damaged, read_lines

Tags = defaultdict[str, list[str]]
"""Each tag's values, in order."""


@dataclass(frozen=True, slots=True)
class Dialect:
    line: re.Pattern[str]
    """Matches the start of a tagged line, and gives its tag. Other lines continue a value."""
    first: str
    last: str | None = None
    """The tag that closes a record, if one does."""
    once: tuple[str, ...] = ()
    """Tags that a record has once, so that a second one shows where another begins."""
    frame: tuple[str, ...] = ()
    """Tags that stand outside the records. Given the first, the file has to end with the last."""


def read_tagged(path: Path, dialect: Dialect) -> Iterator[tuple[int, Tags | BadRecord]]:
    """Each record with the number of its first line."""
    lines: list[tuple[str, str]] = []
    first = size = 0
    is_framed = has_frame = False
    for number, line in enumerate(read_lines(path), 1):
        line = line.lstrip("\ufeff")
        tag = match[1].upper() if (match := dialect.line.match(line)) else ""
        is_parted = tag in dialect.once and tag in dict(lines)
        if lines and (tag == dialect.first or is_parted):
            yield first, _record(lines, dialect)
            lines = []
        if not lines:
            if tag in dialect.frame:
                has_frame = True
                is_framed = tag == dialect.frame[0] or (is_framed and tag != dialect.frame[-1])
            if not tag or tag in dialect.frame:
                continue
            first, size = number, 0
        check_size(path, size := size + len(line))
        lines.append((tag, line))
        if tag == dialect.last:
            yield first, _record(lines, dialect)
            lines = []
    if not first and not has_frame:
        raise damaged(path, f"it has no line that starts with {dialect.first}")
    if lines and dialect.last:
        raise damaged(path, f"the record at line {first} does not end with {dialect.last}")
    if is_framed:
        raise damaged(path, f"it does not end with {dialect.frame[-1]}")
    if lines:
        yield first, _record(lines, dialect)


def _record(lines: list[tuple[str, str]], dialect: Dialect) -> Tags | BadRecord:
    for end, (tag, _) in ((dialect.first, lines[0]), (dialect.last, lines[-1])):
        if end and tag != end:
            return BadRecord(f"starts a record with no {end}", "".join(line for _, line in lines))
    values: list[tuple[str, list[str]]] = []
    for tag, line in lines:
        if tag:
            values.append((tag, []))
        values[-1][1].append(dialect.line.sub("", line, 1) if tag else line)
    tags: Tags = defaultdict(list)
    for tag, parts in values:
        if value := "\n".join(map(str.strip, parts)).strip():
            tags[tag].append(value)
    return tags
