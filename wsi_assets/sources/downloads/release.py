"""What a server offers: a release, and its files."""

import re
from dataclasses import dataclass

from wsi_assets.errors import SourceError
from wsi_assets.sources.downloads.checksums import Checksum

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,199}")


@dataclass(frozen=True)
class RemoteFile:
    folder_url: str
    name: str
    edition: str
    """Changes when the publisher replaces the file."""
    checksum: Checksum | None = None
    """`None` if it is in a `.md5` file beside this one."""
    size: int | None = None
    """In bytes. A folder's index may round it."""

    def __post_init__(self) -> None:
        if not _PLAIN_NAME.fullmatch(self.name):
            raise SourceError(
                f"{self.folder_url} lists {self.name!r}, which is not a plain file name."
                " Check base_url, or use another mirror."
            )

    @property
    def url(self) -> str:
        return self.folder_url + self.name


@dataclass(frozen=True)
class Release:
    """One dump, or one year of PubMed. It replaces every release before it."""

    name: str
    date: str
    """Sorts as text."""
    files: list[RemoteFile]
    """In the publisher's order."""
