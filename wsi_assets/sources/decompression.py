"""Unpack a compressed file as it is read, and refuse one that is damaged or unpacks without end."""

import io
import lzma
import zlib
from typing import Any, BinaryIO

MAX_EXPANSION = 200
"""Unpacked bytes for each packed one. Text and XML give 3 to 12."""
_FREE_BYTES = 10_000_000

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_MAGIC = {
    ".gz": (b"\x1f\x8b",),
    ".bz2": tuple(b"BZh%d%s" % (n, mark) for n in range(1, 10) for mark in (b"1AY", b"\x17rE")),
    ".xz": (b"\xfd7zXZ\x00",),
    ".zst": (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
}


class ExpansionError(Exception):
    """The data unpacks to more than `MAX_EXPANSION` times its size."""


def suffix_for(start: bytes) -> str | None:
    return next((suffix for suffix, magic in _MAGIC.items() if start.startswith(magic)), None)


class Unpacker(io.RawIOBase):
    """Whatever the library, damaged data raises `OSError`."""

    def __init__(self, packed: BinaryIO, suffix: str) -> None:
        self._packed, self._suffix = packed, suffix
        self._stream, self._errors = _open(packed, suffix)
        self._unpacked = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = int(self._stream.readinto(buffer))
        except self._errors as error:
            raise OSError(str(error)) from error
        self._unpacked += count
        if self._unpacked > _FREE_BYTES + MAX_EXPANSION * self._packed.tell():
            raise ExpansionError
        # bzip2 and xz take a damaged later stream for trailing junk, and just stop.
        if not count and self._has_unread_bytes():
            raise OSError("its last part cannot be decompressed")
        return count

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()

    def _has_unread_bytes(self) -> bool:
        if self._suffix == ".bz2":  # This library reads ahead, and counts in bits.
            self._packed.seek(-(-self._stream.tell_compressed() // 8))
        return bool(self._packed.read(1))


def _open(packed: BinaryIO, suffix: str) -> tuple[Any, Any]:
    """The unpacked stream, and the errors by which its library reports damage."""
    # Imported late so that listing files needs only the standard library.
    if suffix == ".gz":
        from isal import igzip, isal_zlib

        return igzip.open(packed), (EOFError, zlib.error, isal_zlib.error)
    if suffix == ".bz2":
        import indexed_bzip2

        return indexed_bzip2.open(packed, parallelization=1), (RuntimeError, ValueError)
    if suffix == ".xz":
        return lzma.LZMAFile(packed), (EOFError, lzma.LZMAError)
    from compression import zstd

    return zstd.open(packed), (EOFError, zstd.ZstdError)
