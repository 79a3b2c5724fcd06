"""Pinning a corpus to one revision of its model."""

from dataclasses import dataclass
from pathlib import Path

from wsi_assets.errors import ModelError
from wsi_assets.store.atomic import read_json, write_json
from wsi_assets.store.outputs import file_digest, fingerprint

_PINS = "model_revisions.json"


@dataclass(frozen=True)
class ModelSource:
    name: str
    """A hub name, or a folder's absolute path."""
    revision: str
    """The hub's commit, or a digest of the folder's files."""

    @property
    def commit(self) -> str | None:
        return None if Path(self.name).is_absolute() else self.revision


def pinned_model(root: Path, folder: Path, name: str, revision: str | None) -> ModelSource | None:
    """The revision that `pin_model` recorded in `root`, with no network and no large read."""
    pinned = (read_json(root / _PINS) or {}).get(_request(folder, name, revision))
    return pinned and ModelSource(str(folder) if folder.is_dir() else name, pinned)


def pin_model(root: Path, folder: Path, name: str, revision: str | None) -> ModelSource:
    """Settle what `name` means: the model in `folder` if there is one, else the hub's."""
    if source := pinned_model(root, folder, name, revision):
        return source
    if folder.is_dir():
        source = _model_in(folder)
    else:
        source = ModelSource(name, _hub_commit(name, revision))
    pins = read_json(root / _PINS) or {}
    write_json(root / _PINS, pins | {_request(folder, name, revision): source.revision})
    return source


def model_as_it_was(root: Path, folder: Path, name: str, revision: str) -> ModelSource:
    """The model that a finished run used, whatever has been pinned since."""
    if not folder.is_dir():
        return ModelSource(name, revision)
    source = pinned_model(root, folder, name, None) or _model_in(folder)
    if source.revision != revision:
        raise ModelError(
            f'The model in {folder} has changed since the last run of "{root.name}", whose senses'
            f" it would not recognise. Put the earlier files back, or run: wsi run {root.name}"
        )
    return source


def _model_in(folder: Path) -> ModelSource:
    digests = {file.name: file_digest(file) for file in _files(folder)}
    return ModelSource(str(folder), fingerprint(digests))


def _request(folder: Path, name: str, revision: str | None) -> str:
    if not folder.is_dir():
        return f"{name}@{revision or 'main'}"
    stamps = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in _files(folder)]
    return f"{folder}@{fingerprint(stamps)}"


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file())


def _hub_commit(name: str, revision: str | None) -> str:
    from huggingface_hub import hf_hub_download

    try:
        # The cache keeps each file under its commit, and answers when the hub is out of reach.
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
    except Exception as error:  # Bad names, refusals and network faults share no base class.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(
            f'The model "{name}"{f" at revision {revision}" if revision else ""} is not a folder,'
            f" and cannot be fetched from the Hugging Face hub ({cause.rstrip('.')})."
            " Check the name and the network, or set `model` to a folder."
        ) from error
