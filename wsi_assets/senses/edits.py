"""The user's merges and labels. They are source data, and are applied whenever senses are read."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_assets.errors import StorageError
from wsi_assets.senses import ledger
from wsi_assets.store.atomic import write_json
from wsi_assets.store.locks import locked
from wsi_assets.store.snapshots import read_snapshot

if TYPE_CHECKING:
    from wsi_assets.senses.inventory import Inventory

APPLIED = "applied_edits.json"
"""What the edits come to for the published senses. The SQL views read it."""
_FILE = "edits.json"


@dataclass(frozen=True)
class Edit:
    number: int
    action: str
    """`merge`, into the first of its senses, or `label`."""
    lemma: str
    senses: list[int]
    text: str | None
    time: str
    undone: bool = False


@dataclass
class Effect:
    """What one lemma's edits come to, for the senses that it has now."""

    merged: dict[int, int] = field(default_factory=dict)
    """From a stored sense to the one that it shows as, where they differ."""
    labels: dict[int, str] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    """By number, why an edit no longer applies."""


def read_edits(root: Path) -> Sequence[Edit]:
    """Those that stand, oldest first."""
    return [edit for edit in _every_edit(root) if not edit.undone]


def _every_edit(root: Path) -> Sequence[Edit]:
    path = root / ledger.FOLDER / _FILE
    try:
        return _parsed(path.read_bytes())
    except FileNotFoundError:
        return ()
    except (ValueError, TypeError) as error:
        raise StorageError(
            f"{path} is damaged ({error}), and no run can make your edits again. Mend it or"
            " restore it, or move it away to go on without them."
        ) from None


@lru_cache(maxsize=8)
def _parsed(stored: bytes) -> Sequence[Edit]:
    return tuple(Edit(**edit) for edit in json.loads(stored))


@contextmanager
def changing(root: Path) -> Iterator[list[Edit]]:
    """Every edit, undone or not, in a list to change. Editors take turns."""
    with _turn(root):
        yield (edits := list(_every_edit(root)))
        write_json(root / ledger.FOLDER / _FILE, [asdict(edit) for edit in edits])
    apply(root)


def apply(root: Path) -> None:
    with _turn(root):
        write_json(root / APPLIED, applied(root))


def _turn(root: Path) -> AbstractContextManager[None]:
    return locked(root / ledger.FOLDER / ".edits.lock", on_wait=lambda: None)


def applied(root: Path) -> list[dict[str, Any]]:
    """A row for each sense of an edited lemma."""
    snapshot, edits = read_snapshot(root), read_edits(root)
    if not (snapshot and edits):
        return []
    from wsi_assets.senses.inventory import Inventory

    inventory, rows = Inventory([root / key for key in snapshot.outputs["sense_buckets"]]), []
    for lemma, effect in effects(edits, inventory).items():
        words = inventory.representatives(lemma, effect.merged)
        for sense in inventory.senses(lemma):
            shown = effect.merged.get(sense, sense)
            row = {
                "lemma": lemma,
                "sense": sense,
                "shown": shown,
                "label": effect.labels.get(shown),
            }
            rows.append(row | {"representatives": words.get(sense)})
    return rows


def effects(edits: Sequence[Edit], inventory: Inventory) -> dict[str, Effect]:
    by_lemma: dict[str, list[Edit]] = {}
    for edit in edits:
        by_lemma.setdefault(edit.lemma, []).append(edit)
    return {
        lemma: effect_of(own, inventory.successors(lemma), set(inventory.senses(lemma)))
        for lemma, own in by_lemma.items()
    }


def merges(root: Path, buckets: Sequence[Path]) -> dict[str, dict[int, int]]:
    """`Effect.merged` of each lemma that has any, for the senses in `buckets`."""
    if not (edits := [edit for edit in read_edits(root) if edit.action == "merge"]):
        return {}
    from wsi_assets.senses.inventory import Inventory

    found = effects(edits, Inventory(buckets))
    return {lemma: effect.merged for lemma, effect in found.items() if effect.merged}


def effect_of(edits: Sequence[Edit], successors: dict[int, int | None], live: set[int]) -> Effect:
    """Play one lemma's edits in order. A retired sense passes its edits to its successor."""
    effect, shown = Effect(), {sense: sense for sense in live}
    for edit in edits:
        heirs = [successors.get(sense, sense) for sense in edit.senses]
        named = list(dict.fromkeys(shown[heir] for heir in heirs if heir in shown))
        gone = [f"{edit.lemma}@{n}" for n in edit.senses if successors.get(n, n) not in live]
        if gone and len(named) < (2 if edit.action == "merge" else 1):
            effect.problems[edit.number] = f"the corpus no longer has {' or '.join(gone)}"
        elif edit.action == "label":
            if edit.senses[0] in live or named[0] not in effect.labels:
                effect.labels[named[0]] = edit.text or ""
            else:
                effect.problems[edit.number] = (
                    f"the sense is now part of {edit.lemma}@{named[0]}, which has its own label"
                )
        elif len(named) == 1:
            effect.problems[edit.number] = f"these are all {edit.lemma}@{named[0]} now"
        else:
            shown = {sense: named[0] if own in named else own for sense, own in shown.items()}
            labels = [effect.labels.pop(sense, "") for sense in named]
            effect.labels[named[0]] = next(filter(None, labels), "")
        effect.labels = {sense: text for sense, text in effect.labels.items() if text}
    effect.merged = {sense: own for sense, own in sorted(shown.items()) if own != sense}
    return effect
