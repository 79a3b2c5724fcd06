"""Write beside, then rename: a reader sees the old thing or the new one, never half of it."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

DRAFT_PREFIX = ".draft-"


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """Yield an unused path beside `target`; the file or folder made there becomes `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{DRAFT_PREFIX}{uuid.uuid4().hex[:12]}-{target.name}")
    try:
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        try:
            draft.replace(target)
        except OSError:
            # A folder is named by its inputs, so a run that got there first wrote the same thing.
            if not (draft.is_dir() and target.is_dir()):
                raise
    finally:
        remove(draft)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with draft_of(path) as draft:
        draft.write_text(json.dumps(value, indent=1), "utf-8")


def read_json(path: Path) -> Any:
    """The file's value, or `None` if it is missing or damaged and has to be made again."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
