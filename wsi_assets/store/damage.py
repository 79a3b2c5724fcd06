"""What to make of a step's unexpected error: a full disk, or an output that has rotted."""

from pathlib import Path

from wsi_assets.errors import StorageError
from wsi_assets.store.atomic import discard
from wsi_assets.store.outputs import MANIFEST, Output

# Python, Arrow, DuckDB and SQLite have no error type for it in common.
_FULL = ("No space left on device", "Disk quota exceeded", "database or disk is full")


def refuse_if_disk_is_full(error: BaseException, place: Path) -> None:
    if any(phrase in str(error) for phrase in _FULL):
        raise StorageError(
            f"The disk that holds {place} is full. Free some space and run again: finished work"
            " is kept."
        ) from error


def discard_damaged(root: Path) -> list[str]:
    """Read every output of a corpus, and remove those that no longer match their digests."""
    outputs = filter(None, (Output.at(file.parent) for file in root.glob(f"*/[!.]*/{MANIFEST}")))
    damaged = [output for output in outputs if not output.matches_its_digests()]
    for output in damaged:
        discard(output.folder)
    return [output.key for output in damaged]
