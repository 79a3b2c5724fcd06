"""Finding a wiki's newest complete dump, in either of Wikimedia's layouts."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from wsi_assets.errors import SourceError
from wsi_assets.sources.downloads.checksums import Checksum
from wsi_assets.sources.downloads.indexes import read_index
from wsi_assets.sources.downloads.release import Release, RemoteFile
from wsi_assets.sources.downloads.server import Server

_SUM = re.compile(r"([0-9a-fA-F]{64}) [ *]?(?:\./)?(.+)")
_PAGES = re.compile(r".*\.xml(-p\d+p\d+)?\.bz2")
_FIRST_PAGE = re.compile(r"-p(\d+)")
_ARTICLE_JOBS = ("articlesdump", "articlesmultistreamdump")
_MONTHS_TO_TRY = 4


def newest_dump(server: Server, base_url: str, wiki: str, held: str | None) -> Release:
    """Of several forms of one dump, the one named `held` wins, so that none is fetched twice."""
    exports, legacy = f"{base_url}/other/mediawiki_content_current/{wiki}/", f"{base_url}/{wiki}/"
    months = read_index(server, exports) or _last_months()
    found = _newest(months, r"\d{4}-\d\d-\d\d", lambda date: _export(server, exports, wiki, date))
    days = read_index(server, legacy) or ()
    found += _newest(days, r"\d{8}", lambda date: _legacy(server, legacy, wiki, date))
    if not found:
        raise SourceError(
            f"There is no complete dump of {wiki} under {exports} or {legacy}. Check the settings"
            " wiki and base_url, or try again later."
        )
    return max(found, key=lambda release: (release.date, release.name == held))


def _newest(
    names: Iterable[str], dated: str, read: Callable[[str], list[Release]]
) -> list[Release]:
    dates = sorted((name for name in names if re.fullmatch(dated, name, re.A)), reverse=True)
    return next(filter(None, map(read, dates)), [])


def _last_months() -> list[str]:
    """For a mirror that does not list its folders."""
    today = datetime.now(UTC)
    months = (today.year * 12 + today.month - 1 - back for back in range(_MONTHS_TO_TRY))
    return [f"{month // 12}-{month % 12 + 1:02}-01" for month in months]


def _export(server: Server, url: str, wiki: str, date: str) -> list[Release]:
    """`SHA256SUMS` appears when the export is complete."""
    folder = f"{url}{date}/xml/bzip2/"
    files = []
    for line in (server.page(f"{folder}SHA256SUMS") or "").strip().splitlines():
        entry = _SUM.fullmatch(line.strip())
        if entry is None:
            raise _unreadable(f"{folder}SHA256SUMS")
        if _PAGES.fullmatch(entry[2]):
            files.append(RemoteFile(folder, entry[2], entry[1], Checksum("sha256", entry[1])))
    return _release(f"{wiki}-{date}", date.replace("-", ""), files)


def _legacy(server: Server, url: str, wiki: str, date: str) -> list[Release]:
    folder = f"{url}{date}/"
    status = server.page(f"{folder}dumpstatus.json")
    found = []
    try:
        jobs = json.loads(status)["jobs"] if status else {}
        for job in _ARTICLE_JOBS:
            if jobs.get(job, {}).get("status") != "done":
                continue
            # A file's own `url` starts at the host's root, which is wrong on most mirrors.
            files = [
                RemoteFile(folder, name, file["sha1"], Checksum("sha1", file["sha1"]), file["size"])
                for name, file in jobs[job]["files"].items()
                if _PAGES.fullmatch(name)
            ]
            found += _release(f"{wiki}-{date}-{job}", date, files)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _unreadable(f"{folder}dumpstatus.json") from error
    return found


def _release(name: str, date: str, files: list[RemoteFile]) -> list[Release]:
    def first_page(file: RemoteFile) -> int:
        found = _FIRST_PAGE.search(file.name)
        return int(found[1]) if found else 0

    once = {file.name: file for file in files}.values()
    return [Release(name, date, sorted(once, key=first_page))] if files else []


def _unreadable(url: str) -> SourceError:
    return SourceError(f"{url} is not a dump's list of files. Check base_url, or try again later.")
