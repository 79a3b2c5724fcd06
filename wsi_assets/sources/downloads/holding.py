"""The downloaded files that a corpus is made of. Nothing here touches the network.

`downloads/current.json` names them, and is written only when every one of them is verified.
"""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from wsi_assets.errors import NotReadyError
from wsi_assets.store.atomic import read_json, write_json
from wsi_assets.store.stages import Build


@dataclass(frozen=True)
class Holding:
    series: str
    """`pubmed`, or a wiki such as `enwiki`."""
    first_files: int | None
    release: str
    date: str
    files: dict[str, str]
    """Each file's seal from when it was verified."""


def downloads_folder(build: Build) -> Path:
    return build.root / "downloads"


def failure_file(build: Build) -> Path:
    return build.root / "failures" / "download.json"


def series_of(build: Build) -> str:
    settings = build.settings
    return (
        "pubmed" if settings.download == "pubmed" else settings.wiki or f"{settings.language}wiki"
    )


def seal(path: Path, edition: str) -> str:
    """Differs once the file has been touched here or replaced on the server."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {edition}"


def read_holding(build: Build) -> Holding | None:
    stored = read_json(downloads_folder(build) / "current.json")
    return Holding(**stored) if stored else None


def write_holding(build: Build, holding: Holding) -> None:
    write_json(downloads_folder(build) / "current.json", asdict(holding))


def break_seals(build: Build) -> None:
    """Have the next run verify every file, since a disk can damage one and leave its dates."""
    if held := read_holding(build):
        write_holding(build, replace(held, files=dict.fromkeys(held.files, "")))


def downloaded_files(build: Build) -> list[Path]:
    held = read_holding(build)
    if held and (held.series, held.first_files) == (series_of(build), build.settings.first_files):
        paths = [downloads_folder(build) / held.release / name for name in held.files]
        if all(path.is_file() for path in paths):
            return paths
    raise NotReadyError(
        f'The files of "{build.name}" have not all been downloaded. Run: wsi run {build.name}'
    )


def download_failures(build: Build) -> list[str]:
    """Why the last look at the server failed, if it did."""
    message = build.settings.publisher and read_json(failure_file(build))
    return [message] if message else []
