"""Finding PubMed's newest baseline, and the updates that continue it."""

import re
import time
from collections import defaultdict

from wsi_assets.errors import SourceError
from wsi_assets.sources.downloads.indexes import read_index, size_in
from wsi_assets.sources.downloads.release import Release, RemoteFile
from wsi_assets.sources.downloads.server import Server, http_time

_FILE = re.compile(r"pubmed(?P<year>\d\d)n(?P<number>\d{1,6})\.xml\.gz", re.A)
_SETTLED_SECONDS = 24 * 3600


def newest_year(server: Server, base_url: str, held: str | None) -> Release:
    """`held` names the release that this one would replace."""
    baselines, unchecked = _by_year(server, f"{base_url}/baseline/")
    if not baselines:
        raise SourceError(
            f"{base_url}/baseline/ lists no PubMed files. Check base_url, or try again later."
        )
    year = max(baselines)
    baseline = baselines[year]
    by_year, unchecked_updates = _by_year(server, f"{base_url}/updatefiles/")
    updates = by_year.get(year, {})
    # A file whose checksum has not appeared may still be on its way up.
    while updates and updates[max(updates)].name in unchecked_updates:
        del updates[max(updates)]

    name = f"pubmed{year}"
    files = baseline | updates
    for number in range(1, max(files) + 1):
        if number not in files:
            raise _incomplete(base_url, year, f"{name}n{number:04}.xml.gz is not listed")
        if files[number].name in unchecked or files[number].name in unchecked_updates:
            raise _incomplete(base_url, year, f"{files[number].name} has no .md5")
    # Nothing on the server says how many files a baseline has, except the first update's number.
    if held not in (None, name) and not updates and not _is_settled(server, files[max(files)]):
        raise _incomplete(base_url, year, "it has no update yet, and may be less than a day old")
    return Release(name, year, [files[number] for number in sorted(files)])


def _by_year(server: Server, url: str) -> tuple[dict[str, dict[int, RemoteFile]], set[str]]:
    """A folder's files by year and number, and the names of those that have no checksum."""
    entries = read_index(server, url)
    if entries is None:
        raise SourceError(f"{url} does not exist. Set base_url to the folder that holds baseline/.")
    years: dict[str, dict[int, RemoteFile]] = defaultdict(dict)
    for name, entry in entries.items():
        if found := _FILE.fullmatch(name):
            file = RemoteFile(url, name, edition=entry, size=size_in(entry))
            years[found["year"]][int(found["number"])] = file
    return years, {name for name in entries if f"{name}.md5" not in entries}


def _is_settled(server: Server, file: RemoteFile) -> bool:
    written = http_time(server.header(file.url, "Last-Modified"))
    return written is not None and time.time() - written > _SETTLED_SECONDS


def _incomplete(base_url: str, year: str, cause: str) -> SourceError:
    return SourceError(
        f"PubMed's 20{year} release at {base_url} is not complete: {cause}. Try again later."
    )
