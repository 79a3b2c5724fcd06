"""The pointer file, which names one matching set of outputs, and the clean-up that follows it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wsi_assets.errors import NotReadyError
from wsi_assets.store.atomic import is_abandoned_draft, read_json, remove, write_json
from wsi_assets.store.outputs import FORMAT_VERSION

POINTER = "current.json"


@dataclass(frozen=True)
class Snapshot:
    """A complete result: for each kind of output, its folders in shard order."""

    settings: dict[str, Any]
    outputs: dict[str, list[str]]


def read_snapshot(root: Path) -> Snapshot | None:
    pointer = read_json(root / POINTER)
    if pointer is None:
        return None
    if pointer["format"] > FORMAT_VERSION:
        raise NotReadyError(
            f"{root} is stored in format {pointer['format']}, and this release reads up to"
            f" {FORMAT_VERSION}. Upgrade wsi-assets."
        )
    return Snapshot(**pointer["current"])


def publish(root: Path, snapshot: Snapshot) -> None:
    """Point readers at `snapshot`. The set before it stays, for readers that have it open."""
    previous = read_snapshot(root)
    if previous == snapshot:
        return
    write_json(
        root / POINTER,
        {
            "format": FORMAT_VERSION,
            "current": asdict(snapshot),
            "previous": previous and asdict(previous),
        },
    )
    _clean(root, [snapshot, previous] if previous else [snapshot])


def _clean(root: Path, kept: list[Snapshot]) -> None:
    wanted = {root / key for each in kept for keys in each.outputs.values() for key in keys}
    for kind in {kind for each in kept for kind in each.outputs}:
        for folder in (root / kind).glob("*"):
            unused = folder not in wanted and not folder.name.startswith(".")
            if unused or is_abandoned_draft(folder):
                remove(folder)
