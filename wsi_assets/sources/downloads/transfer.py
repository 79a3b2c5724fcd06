"""Fetching one file: it is resumed where it broke off, and gets its name once it is verified."""

import os
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.progress import Advance
from wsi_assets.sources.downloads.checksums import Checksum, md5_in
from wsi_assets.sources.downloads.release import RemoteFile
from wsi_assets.sources.downloads.server import PassingError, Server

# Fewer than for a broken connection, since each one costs the whole file.
_COPIES = 3


def part_of(target: Path) -> Path:
    return target.with_name(f"{target.name}.part")


def bytes_arrived(target: Path) -> int:
    try:
        return part_of(target).stat().st_size
    except FileNotFoundError:
        return 0


def checksum_of(server: Server, file: RemoteFile) -> Checksum:
    checksum = file.checksum or md5_in(server.page(f"{file.url}.md5") or "")
    if checksum is None:
        raise SourceError(f"{file.url}.md5 gives no checksum. Try again later, or use a mirror.")
    return checksum


def fetch(server: Server, file: RemoteFile, target: Path, advance: Advance) -> None:
    part = part_of(target)
    try:
        for _ in range(_COPIES):
            checksum = checksum_of(server, file)
            server.retrying(
                file.url,
                lambda: _receive(server, file.url, target, advance),
                lambda: bytes_arrived(target),
            )
            sound = checksum.matches(part)
            server.stop_if_closed()
            if sound:
                part.replace(target)
                return
            advance(-bytes_arrived(target))
            part.unlink()
    except OSError as error:
        raise SourceError(
            f"{part} cannot be written: {error.strerror}. Make room or mend its folder, and run"
            " again: what has arrived is kept."
        ) from error
    raise SourceError(
        f"{file.url} did not match its {checksum.algorithm.upper()} checksum in {_COPIES}"
        " downloads. Try again later, or set base_url to another mirror."
    )


def _receive(server: Server, url: str, target: Path, advance: Advance) -> None:
    start = bytes_arrived(target)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with (
        server.request("GET", url, headers, also=416 if start else 200) as response,
        part_of(target).open("ab") as part,
    ):
        if response.status_code == 416:  # Nothing lies beyond what we have.
            return
        partial = response.status_code == 206
        if not (
            partial and response.headers.get("Content-Range", "").startswith(f"bytes {start}-")
        ):
            server.stop_if_closed()
            part.truncate(0)
            advance(-start)
            if partial:
                raise PassingError("the server sent the wrong part of the file")
        # Raw, since some servers call a `.gz` file's own compression a content encoding.
        for chunk in response.iter_raw():
            server.stop_if_closed()
            part.write(chunk)
            advance(len(chunk))
        part.flush()
        os.fsync(part.fileno())
