"""The `source_files` stage: find a corpus's files, parse each, and note what each shard gets."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from wsi_assets import progress
from wsi_assets.config import Settings
from wsi_assets.errors import SourceError
from wsi_assets.parallel import in_processes
from wsi_assets.sources.document import Columns
from wsi_assets.sources.downloads.checksums import md5_beside
from wsi_assets.sources.downloads.holding import break_seals, downloaded_files, downloads_folder
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.store.atomic import read_json, write_json
from wsi_assets.store.outputs import Output, Report, fingerprint, total
from wsi_assets.store.stages import Build, Stage

READERS_VERSION = 3
_LATEST = "latest_source_files.json"


def source_paths(build: Build) -> list[Path]:
    if build.settings.publisher:
        return downloaded_files(build)
    if not build.settings.source:
        raise SourceError(
            f'Corpus "{build.name}" has no source files. Point it at them with:'
            f" wsi add {build.name} PATH"
        )
    return [build.home.locate(path) for path in build.settings.source]


def columns_of(settings: Settings) -> Columns:
    return Columns(
        settings.text_column, settings.id_column, settings.title_column, settings.date_column
    )


def latest_key(build: Build) -> str | None:
    return read_json(build.root / _LATEST)


def latest_listing(build: Build) -> Output:
    """The listing that was last made. Shards build on it, even if a file changes meanwhile."""
    key = latest_key(build)
    listing = Output.at(build.root / key) if key else None
    if listing is None or listing.manifest.inputs["settings"] != _settings(build):
        raise build.not_ready(SOURCE_FILES)
    return listing


def _settings(build: Build) -> dict[str, Any]:
    return build.settings.only(
        "source", "text_column", "id_column", "title_column", "date_column", "shards"
    )


def _stamp(path: Path) -> list[Any]:
    status = path.stat()
    return [READERS_VERSION, str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _inputs(build: Build, _: int) -> dict[str, Any]:
    from wsi_assets.sources.discovery import list_files

    files = list_files(source_paths(build), skip=build.home.data)
    stamps = [_stamp(file) for file in files if file != build.home.settings_file]
    return {"settings": _settings(build), "files": fingerprint(stamps)}


def _refuse_emptied(
    before: Output | None, files: list[dict[str, Any]], skipped: Iterable[str]
) -> None:
    """An export that failed leaves an empty file, which must not pass for deleting its records."""
    empty = {*skipped, *(file["file"] for file in files if not file["with_text"])}
    for file in read_json(before / "files.json") if before else ():
        if file["with_text"] and file["file"] in empty:
            records = f"{file['with_text']:,} record{'s' * (file['with_text'] > 1)}"
            raise SourceError(
                f"{file['file']} had {records} with text, and now has none."
                " Restore it. To take its records out of the corpus, delete the file."
            )


def _verify(before: Output | None, files: list[SourceFile]) -> list[str]:
    """Compare PubMed files with the `.md5` beside them. Returns marks that spare doing it again."""
    known = set(before.manifest.details.get("verified", ()) if before else ())
    marks = []
    for file in files:
        if file.format == "pubmed" and (checksum := md5_beside(file.path)):
            marks.append(fingerprint([_stamp(file.path), checksum.digest]))
            if marks[-1] not in known and not checksum.matches(file.path):
                raise SourceError(
                    f"{file.path} does not match the checksum in {file.path.name}.md5."
                    " Download both again."
                )
    return marks


def _write(build: Build, _: int, folder: Path) -> Report:
    try:
        return _list_and_parse(build, folder)
    except SourceError:
        if build.settings.publisher:
            break_seals(build)
        raise


def _parse(build: Build, files: list[SourceFile], sizes: list[int]) -> list[Output]:
    from wsi_assets.sources.parsing import find_parsed, parse_file

    columns = columns_of(build.settings)
    calls = [(build.root, f, _stamp(f.path), columns, build.settings.shards) for f in files]
    parsed = {n: output for n, call in enumerate(calls) if (output := find_parsed(*call))}
    new = {n: size for n, size in enumerate(sizes) if n not in parsed}
    spread = build.workers or partial(in_processes, worthwhile=sum(new.values()) > 4_000_000)
    with progress.bar("source_files", sum(new.values()), "bytes") as advance:
        for n, output in zip(new, spread(parse_file, [calls[n] for n in new]), strict=True):
            parsed[n] = output
            advance(sizes[n])
    return [parsed[n] for n in range(len(files))]


def _list_and_parse(build: Build, folder: Path) -> Report:
    from wsi_assets.sources.discovery import discover

    settings = build.settings
    found = discover(source_paths(build), skip=build.home.data)
    key = latest_key(build)
    before = Output.at(build.root / key) if key else None
    verified = _verify(before, found.files)
    sizes = [file.path.stat().st_size for file in found.files]
    parsed = _parse(build, found.files, sizes)

    counts = total(output.manifest.counts for output in parsed)
    dropped = total(output.manifest.dropped for output in parsed)
    if not counts["with_text"]:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        sources = ", ".join(settings.source) or downloads_folder(build)
        raise SourceError(
            f'Corpus "{build.name}" has no text: {sources} gave'
            f" {f'only dropped records ({reasons})' if reasons else 'no records'}."
            " Check the path and, for a table, --text-column."
        )

    files = [
        {"file": str(file.path), "format": file.format, "bytes": size, **output.manifest.counts}
        for file, size, output in zip(found.files, sizes, parsed, strict=True)
    ]
    _refuse_emptied(before, files, (p for p in found.skipped if not Path(p).stat().st_size))
    shares = [
        fingerprint(
            [
                (digest, file.revises)
                for file, output in zip(found.files, parsed, strict=True)
                if (digest := output.manifest.details["shards"].get(str(shard)))
            ]
        )
        for shard in range(settings.shards)
    ]
    for file, entry in zip(found.files, files, strict=True):
        entry["revises"] = file.revises
    write_json(folder / "files.json", files)
    malformed = dropped.get("malformed", 0)
    return Report(
        counts={"bytes": sum(sizes), "files": len(files), "records": counts["records"]},
        dropped=dropped,
        checks={
            "records_are_readable": (
                malformed <= counts["records"] / 100,
                f"{malformed:,} of {counts['records']:,} records are malformed",
            )
        },
        preview=files[:10],
        details={"shards": shares, "skipped_files": found.skipped, "verified": verified},
        parts=[output.key for output in parsed],
        version=fingerprint(shares),
    )


SOURCE_FILES = Stage(
    name="source_files",
    description="The corpus's files, each recognised and parsed once.",
    sharded=False,
    inputs=_inputs,
    write=_write,
    checks={"records_are_readable": "At most 1% of the records are malformed."},
    finish=lambda build, output: write_json(build.root / _LATEST, output.key),
)
