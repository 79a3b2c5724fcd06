"""What a run would download. This asks the server for lists and sizes, and writes nothing."""

import os
import re
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from wsi_assets import progress
from wsi_assets.config import CONTACT_PATTERN
from wsi_assets.errors import SettingsError, SourceError
from wsi_assets.sources.downloads.holding import (
    Holding,
    downloads_folder,
    read_holding,
    seal,
    series_of,
)
from wsi_assets.sources.downloads.pubmed import newest_year
from wsi_assets.sources.downloads.release import Release, RemoteFile
from wsi_assets.sources.downloads.server import Server, Tell
from wsi_assets.sources.downloads.transfer import bytes_arrived, checksum_of
from wsi_assets.sources.downloads.wikimedia import newest_dump
from wsi_assets.store.stages import Build

_PUBLISHERS = {
    "wikipedia": "https://dumps.wikimedia.org",
    "pubmed": "https://ftp.ncbi.nlm.nih.gov/pubmed",
}


@dataclass(frozen=True)
class Plan:
    base_url: str
    release: Release
    """With only the files that the corpus takes."""
    folder: Path
    files: list[RemoteFile]
    """Those that have to be fetched, each with its size if the server tells it."""
    bytes: int
    """Still to come, so without what an interrupted download has left."""

    @property
    def is_measured(self) -> bool:
        return all(file.size is not None for file in self.files)

    def __str__(self) -> str:
        count = f"{len(self.files):,} file{'' if len(self.files) == 1 else 's'}"
        size = in_units(self.bytes) if self.is_measured else "size unknown"
        return f"{count} ({size}) of {self.release.name} from {self.base_url}"


def in_units(size: float) -> str:
    unit, scale = ("GB", 1e9) if size >= 1e9 else ("MB", 1e6) if size >= 1e6 else ("kB", 1e3)
    return f"{size / scale:,.1f} {unit}"


def plan_download(build: Build) -> Plan | None:
    """The files and bytes that a run would fetch. `None` for a corpus that does not download."""
    if not build.settings.publisher:
        return None
    with closing(connect(build, progress.say)) as server:
        return make_plan(build, server)


def connect(build: Build, tell: Tell) -> Server:
    contact = build.settings.contact or os.environ.get("WSI_CONTACT")
    if contact and not re.fullmatch(CONTACT_PATTERN, contact):
        raise SettingsError(f"WSI_CONTACT is {contact!r}. Give an e-mail address or URL, in ASCII.")
    return Server(contact, tell)


def make_plan(build: Build, server: Server) -> Plan:
    publisher = str(build.settings.publisher)
    mirror = build.settings.base_url or os.environ.get(f"WSI_{publisher.upper()}_URL")
    base_url = (mirror or _PUBLISHERS[publisher]).rstrip("/")
    held = read_holding(build)
    if held and held.series != series_of(build):
        held = None
    held_name = held.release if held else None
    if publisher == "pubmed":
        release = newest_year(server, base_url, held_name)
    else:
        release = newest_dump(server, base_url, series_of(build), held_name)
    if held:
        _refuse_to_go_back(build, base_url, held, release)

    release = replace(release, files=release.files[: build.settings.first_files])
    folder = downloads_folder(build) / release.name
    seals = held.files if held else {}
    files = [
        _with_size(server, file)
        for file in release.files
        if not _is_sound(server, file, folder / file.name, seals.get(file.name))
    ]
    left = sum(max(0, (file.size or 0) - bytes_arrived(folder / file.name)) for file in files)
    return Plan(base_url, release, folder, files, left)


def _refuse_to_go_back(build: Build, base_url: str, held: Holding, offered: Release) -> None:
    """A mirror that lags, or a list that has lost entries, would quietly undo newer text."""
    lost = held.files.keys() - {file.name for file in offered.files}
    if offered.date < held.date:
        cause = f"has {offered.name}, which is older than the downloaded {held.release}"
    elif offered.name == held.release and lost:
        cause = f"no longer lists {min(lost)}"
    else:
        return
    raise SourceError(
        f"{base_url} {cause}. Try again later. To take what it has now, delete"
        f" {downloads_folder(build) / 'current.json'}."
    )


def _is_sound(server: Server, file: RemoteFile, path: Path, sealed: str | None) -> bool:
    return path.is_file() and (
        sealed == seal(path, file.edition) or checksum_of(server, file).matches(path)
    )


def _with_size(server: Server, file: RemoteFile) -> RemoteFile:
    if isinstance(file.size, int):
        return file
    length = server.header(file.url, "Content-Length")
    return replace(file, size=int(length) if length.isdecimal() else None)
