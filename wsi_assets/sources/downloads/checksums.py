"""Publishers' checksums, which are always of the compressed bytes."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from wsi_assets.errors import SourceError

# PubMed writes `MD5(name)= digest`, and md5sum writes `digest  name`.
_MD5 = re.compile(r"^\s*([0-9a-f]{32})\b|=\s*([0-9a-f]{32})\b", re.I)


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    digest: str

    def matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            found = hashlib.file_digest(
                file, lambda: hashlib.new(self.algorithm, usedforsecurity=False)
            )
        return found.hexdigest() == self.digest.lower()


def md5_in(text: str) -> Checksum | None:
    found = _MD5.search(text)
    return Checksum("md5", found[1] or found[2]) if found else None


def md5_beside(path: Path) -> Checksum | None:
    """The checksum in the `.md5` file that was saved with `path`, if there is such a file."""
    beside = path.with_name(f"{path.name}.md5")
    if not beside.is_file():
        return None
    if checksum := md5_in(beside.read_text("utf-8-sig", errors="replace")):
        return checksum
    raise SourceError(f"{beside} holds no MD5 checksum. Download it again, or delete it.")
