"""Find the corpus files among the files and folders that the user gave."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.recognition import NotACorpusFileError, recognise
from wsi_assets.sources.releases import in_release_order, superseded
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import compression_of

__all__ = [
    "Discovery",
    "SourceFile",
    "discover",
    "estimate_text_bytes",
    "list_files",
    "text_per_byte",
]

_NEVER_TEXT = {
    "a dump's index": r".*multistream-index\d*\.txt.*",
    "a checksum file": r".*\.(md5|sha1|sha256)|(.*-)?(md5|sha1|sha256)sums(\.txt)?",
    "a dump's status file": r"dumpstatus\.json",
}
_NOT_TEXT_IN_A_FOLDER = _NEVER_TEXT | {
    "a note about the data": r"(readme|licen[cs]e|copying)(\.\w+)?|source\.md",
    "a settings file": r"wsi\.toml",
    "a lock or backup file": r"~\$.*|.*~",
}
_UNFINISHED = (".part", ".partial", ".crdownload")
_TEXT_SHARE = {"wikipedia": 0.3, "pubmed": 0.1, "parquet": 2.0} | dict.fromkeys(
    ["medline", "ris", "scopus", "web_of_science"], 0.3
)
_EXPANSION = {"wikipedia": 4.3, "pubmed": 7.0}


@dataclass(frozen=True, slots=True)
class Discovery:
    files: list[SourceFile]
    """In order of precedence: a later file replaces an earlier one's records."""
    skipped: dict[str, str]
    """The reason for each path that was left out."""


def list_files(paths: Sequence[Path], skip: Path | None = None) -> list[Path]:
    """Every file given, and every visible file below the folders given. Opens none of them."""
    return list(_locate(paths, skip))


def discover(paths: Sequence[Path], skip: Path | None = None) -> Discovery:
    """Recognise and order the files of `list_files`."""
    files: dict[str, SourceFile] = {}
    skipped: dict[str, str] = {}
    for path, folder in _locate(paths, skip).items():
        try:
            format = _format(path, named_directly=folder is None)
        except NotACorpusFileError as error:
            if folder is None:
                raise
            skipped[str(path)] = error.reason
            continue
        # A text file's name is its id, so the same name in a second folder has to grow.
        short = path.relative_to(folder or path.parent)
        names = (short, (folder or path.parent).name / short, path.absolute())
        name = next(name for name in map(_printable, names) if name not in files)
        files[name] = SourceFile(path, format, name)

    if not files:
        causes = "; ".join(f"{path} is {reason}" for path, reason in list(skipped.items())[:3])
        raise SourceError(f"No corpus files were found: {causes or 'no path was given'}.")
    redundant = superseded(list(files.values()))
    kept = [file for file in files.values() if file.path not in redundant]
    return Discovery(in_release_order(kept), skipped | {str(p): r for p, r in redundant.items()})


def estimate_text_bytes(files: Iterable[SourceFile]) -> int:
    """A rough guess at the amount of running text, from sizes alone."""
    shares = {
        file.path: text_per_byte(file.format, bool(compression_of(file.path))) for file in files
    }
    return round(sum(path.stat().st_size * share for path, share in shares.items()))


def text_per_byte(format: str, compressed: bool) -> float:
    return (_EXPANSION.get(format, 3.3) if compressed else 1) * _TEXT_SHARE.get(format, 1)


def _format(path: Path, named_directly: bool) -> str:
    for reason, pattern in (_NEVER_TEXT if named_directly else _NOT_TEXT_IN_A_FOLDER).items():
        if re.fullmatch(pattern, path.name, re.I):
            raise NotACorpusFileError(path, reason)
    if path.suffix.lower() in _UNFINISHED:
        raise SourceError(f"{path} is an unfinished download. Let it finish, or delete it.")
    format = recognise(path)
    return "lines" if format == "text" and named_directly else format


def _locate(paths: Sequence[Path], skip: Path | None) -> dict[Path, Path | None]:
    """Each file once, with the folder that it was found through."""
    found: dict[Path, tuple[Path, Path | None]] = {}
    for given in paths:
        try:
            if given.is_file():
                found.setdefault(given.resolve(), (given, None))
                continue
            if not given.is_dir():
                problem = "is not a file or a folder" if given.exists() else "does not exist"
                raise SourceError(f"{given} {problem}. Check the path.")
            below = list(_walk(given, visited={skip.resolve()} if skip else set()))
        except OSError as error:
            raise SourceError(f"{error.filename} cannot be opened: {error.strerror}.") from error
        if not below:
            raise SourceError(f"The folder {given} has no files. Check the path.")
        for path in below:
            found.setdefault(path.resolve(), (path, given))
    return dict(found.values())


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=_natural_order):
        if path.name.startswith("."):
            continue
        if path.is_file():
            yield path
        elif not path.exists():
            raise SourceError(f"{path} is a broken link. Mend it or delete it.")
        elif path.is_dir() and path.resolve() not in visited:
            yield from _walk(path, visited)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name), path.name


def _printable(name: Path) -> str:
    # Python holds a name that is not UTF-8 as lone surrogates, which cannot be stored.
    return name.as_posix().encode(errors="backslashreplace").decode()
