"""Open plain or compressed files, and report whatever goes wrong by the file's name."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from wsi_assets.errors import SourceError

MAX_RECORD = 50_000_000
"""Characters (bytes, in XML) in one line, cell, page or text file. A long novel has 3 million."""

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_MAGIC = {
    ".gz": (b"\x1f\x8b",),
    ".bz2": tuple(b"BZh%d%s" % (n, mark) for n in range(1, 10) for mark in (b"1AY", b"\x17rE")),
    ".xz": (b"\xfd7zXZ\x00",),
    ".zst": (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
}


def compression_of(path: Path) -> str | None:
    """The suffix that the file's first bytes call for, whatever its name is."""
    try:
        with path.open("rb") as stream:
            start = stream.read(8)
    except OSError as error:
        raise SourceError(f"{path} cannot be opened: {error.strerror}.") from error
    return next((suffix for suffix, magic in _MAGIC.items() if start.startswith(magic)), None)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """The file's content, decompressed."""
    zstd = _zstd()
    modules = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd}
    suffix = compression_of(path)
    try:
        with path.open("rb") as raw, modules[suffix].open(raw) if suffix else raw as stream:
            yield stream
            # bz2 and lzma take a damaged later stream for trailing junk, and stop without a word.
            if suffix and not stream.read(1) and raw.read(1):
                raise damaged(path, "its last part cannot be decompressed")
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise damaged(path, str(error)) from error


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their endings. CRLF and CR become LF, and nothing else ends a line."""
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig")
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


def _zstd() -> ModuleType:
    # Imported late so that listing files needs only the standard library.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd
