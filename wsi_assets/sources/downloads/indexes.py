"""Reading the page on which a web server lists a folder."""

import re
from urllib.parse import unquote

from wsi_assets.sources.downloads.server import Server

_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*)["']""", re.I)
_TAG = re.compile(r"<[^<>]*>")
_SIZE = re.compile(r"\d\d:\d\d(?::\d\d)?\s+(\d{1,15}(?:\.\d+)?)([KMG]?)(?!\S)")


def read_index(server: Server, url: str) -> dict[str, str] | None:
    """Each entry's name, with the date and size that follow it. `None` if there is no such page."""
    page = server.page(url)
    if page is None:
        return None
    parts = _LINK.split(page)
    entries = {}
    for link, rest in zip(parts[1::2], parts[2::2], strict=True):
        line = re.split(r"</a>", rest, maxsplit=1, flags=re.I)[-1].partition("\n")[0]
        name = unquote(link.rstrip("/").rpartition("/")[2])
        entries[name] = " ".join(_TAG.sub(" ", line).split())
    return entries


def size_in(entry: str) -> int | None:
    """The bytes in an entry such as `2026-01-10 14:05 19M`."""
    found = _SIZE.search(entry)
    return round(float(found[1]) * 1024 ** ["", "K", "M", "G"].index(found[2])) if found else None
