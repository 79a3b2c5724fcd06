"""Open plain or compressed files, and report whatever goes wrong by the file's name."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wsi_assets.errors import SourceError
from wsi_assets.sources.decompression import MAX_EXPANSION, ExpansionError, Unpacker, suffix_for

MAX_RECORD = 50_000_000
"""Characters (bytes, in XML) in one line, cell, page or text file. A long novel has 3 million."""
_BUFFER_BYTES = 1 << 16


def compression_of(path: Path) -> str | None:
    """The suffix that the file's first bytes call for, whatever its name is."""
    try:
        with path.open("rb") as stream:
            return suffix_for(stream.read(8))
    except OSError as error:
        raise SourceError(f"{path} cannot be opened: {error.strerror}.") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The file's content, decompressed."""
    suffix = compression_of(path)
    try:
        with (
            path.open("rb") as raw,
            io.BufferedReader(Unpacker(raw, suffix), _BUFFER_BYTES) if suffix else raw as stream,
        ):
            yield stream
    except OSError as error:
        raise damaged(path, str(error)) from error
    except ExpansionError:
        raise SourceError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which text does not."
            " If it is sound, unpack it yourself and add the result."
        ) from None


def read_lines(path: Path, errors: str = "strict") -> Iterator[str]:
    """Lines with their endings. CRLF and CR become LF, and nothing else ends a line."""
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig", errors)
        try:
            while line := text.readline(MAX_RECORD + 1):
                check_size(path, len(line))
                yield line
        except UnicodeDecodeError as error:
            raise not_utf8(path) from error


def check_size(path: Path, size: int, fix: str = "Split it into smaller records.") -> None:
    if size > MAX_RECORD:
        raise SourceError(f"{path} has a record of more than {MAX_RECORD:,} characters. {fix}")


def damaged(path: Path, cause: str) -> SourceError:
    return SourceError(f"{path} is cut short or damaged ({cause}). Download or export it again.")


def not_utf8(path: Path) -> SourceError:
    return SourceError(f'{path} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").')
