"""What the publishers' file names say about order, and about files that replace others."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.source_file import SourceFile

_PUBMED = re.compile(r"(?:pubmed|medline)(?P<year>\d\d)n(?P<number>\d+)\.", re.I)
_DUMP = re.compile(
    r"(?P<wiki>\w+?wik[a-z]+)-(?P<date>\d{8}|\d{4}-\d\d-\d\d|latest)"
    r"(?P<kind>-pages-[a-z-]+?)?(?P<part>\d*)(?:\.xml)?(?:-p(?P<page>\d+)p\d+|\.xml)",
    re.I,
)
# Copies of one dump differ a little in size. Parts can be read in parallel, so they win unless
# they are so much smaller that some must be missing.
_PARTS_ADVANTAGE = 1.1

_Named = dict[SourceFile, re.Match[str]]


def in_release_order(files: list[SourceFile]) -> list[SourceFile]:
    """Sort the publishers' numbered files among themselves. Other files keep their places."""
    pubmed, dumps = _named(files, "pubmed", _PUBMED), _named(files, "wikipedia", _DUMP)
    by_number = iter(sorted(pubmed, key=lambda file: int(pubmed[file]["number"])))
    by_page = iter(sorted(dumps, key=lambda file: _dump_position(dumps[file])))
    return [next(by_number) if f in pubmed else next(by_page) if f in dumps else f for f in files]


def superseded(files: list[SourceFile]) -> dict[Path, str]:
    """The files that others make redundant, each with the reason."""
    dumps = _named(files, "wikipedia", _DUMP)
    wikis = sorted({name["wiki"].lower() for name in dumps.values()})
    if len(wikis) > 1:
        raise SourceError(
            f"The sources mix dumps of {' and '.join(wikis)}, whose page ids clash. "
            "Make a corpus for each."
        )
    return dict([*_older_baselines(_named(files, "pubmed", _PUBMED)), *_second_copies(dumps)])


def _named(files: list[SourceFile], format: str, pattern: re.Pattern[str]) -> _Named:
    return {f: name for f in files if f.format == format and (name := pattern.match(f.path.name))}


def _dump_position(name: re.Match[str]) -> tuple[str, int, int]:
    return name["date"].replace("-", ""), int(name["page"] or 0), int(name["part"] or 0)


def _older_baselines(pubmed: _Named) -> Iterator[tuple[Path, str]]:
    newest = max((name["year"] for name in pubmed.values()), default="")
    for file, name in pubmed.items():
        if name["year"] != newest:
            yield file.path, f"replaced by PubMed's 20{newest} baseline"


def _second_copies(dumps: _Named) -> Iterator[tuple[Path, str]]:
    by_date: dict[str, dict[tuple[str, bool], list[Path]]] = defaultdict(lambda: defaultdict(list))
    for file, name in dumps.items():
        in_parts = bool(name["part"] or name["page"])
        by_date[name["date"]][name["kind"], in_parts].append(file.path)
    for copies in by_date.values():
        sizes = {key: sum(path.stat().st_size for path in paths) for key, paths in copies.items()}
        kept = copies.pop(max(sizes, key=lambda k: sizes[k] * (_PARTS_ADVANTAGE if k[1] else 1)))
        for paths in copies.values():
            yield from ((path, f"another copy of the dump in {kept[0].name}") for path in paths)
