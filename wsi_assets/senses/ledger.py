"""The record of every sense id that was ever issued. It is source data: no run can make it again.

Each induction writes a table for each bucket. `head.json` names the induction whose tables hold.
"""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from wsi_assets.store.atomic import draft_of, is_abandoned_draft, read_json, remove, write_json
from wsi_assets.store.outputs import Output
from wsi_assets.store.snapshots import read_snapshot

FOLDER = "ledger"
CHANGES = "changes.parquet"


@dataclass(frozen=True)
class Head:
    """The latest `sense_clusters` output, which may itself have been lost."""

    key: str
    inputs: dict[str, Any]
    buckets: list[str]

    @classmethod
    def of(cls, output: Output) -> Self:
        return cls(output.key, output.manifest.inputs, output.manifest.parts)


def read_head(root: Path) -> Head | None:
    if stored := read_json(root / FOLDER / "head.json"):
        return Head(**stored)
    snapshot = read_snapshot(root)
    published = snapshot and Output.at(root / snapshot.outputs["sense_clusters"][0])
    return Head.of(published) if published else None


def ids_file(root: Path, bucket_key: str) -> Path:
    return root / FOLDER / "ids" / f"{bucket_key.rpartition('/')[2]}.parquet"


def advance(root: Path, output: Output) -> None:
    """Make `output`'s ids the issued ones, and keep its changes."""
    head, pointer = Head.of(output), root / FOLDER / "head.json"
    if (stored := read_json(pointer)) and stored["inputs"]["refresh"] >= head.inputs["refresh"]:
        return  # It is the head already, or a run beside this one has got further.
    if refresh := head.inputs["refresh"]:
        with draft_of(root / FOLDER / "changes" / f"{refresh:06}.parquet") as draft:
            shutil.copyfile(output / CHANGES, draft)
    write_json(pointer, asdict(head))
    held = {ids_file(root, key) for key in head.buckets}
    for file in (root / FOLDER / "ids").glob("*"):
        if is_abandoned_draft(file) or not (file in held or file.name.startswith(".")):
            remove(file)
