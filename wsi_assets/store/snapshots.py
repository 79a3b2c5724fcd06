"""The pointer file, which names one matching set of outputs, and the clean-up that follows it."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wsi_assets.errors import NotReadyError
from wsi_assets.store.atomic import discard, is_abandoned_draft, read_json, remove, write_json
from wsi_assets.store.outputs import FORMAT_VERSION

POINTER = "current.json"
_OUTPUT = re.compile("[0-9a-f]{20}")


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
    """Point readers at `snapshot`."""
    if (previous := read_snapshot(root)) != snapshot:
        sets = {"current": asdict(snapshot), "previous": previous and asdict(previous)}
        write_json(root / POINTER, {"format": FORMAT_VERSION, **sets})
    clean(root)


def clean(root: Path) -> None:
    """Remove every output but the published set and, for its open readers, the one before it.

    Only for when the published set is the current one: otherwise this is work under way.
    """
    pointer = read_json(root / POINTER)
    kept = [each["outputs"] for each in (pointer["current"], pointer["previous"]) if each]
    wanted = {root / key for outputs in kept for keys in outputs.values() for key in keys}
    for path in [*root.glob("*"), *root.glob("*/*")]:
        if is_abandoned_draft(path):
            remove(path)
        elif path.parent != root and _OUTPUT.fullmatch(path.name) and path not in wanted:
            discard(path)
