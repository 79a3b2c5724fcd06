"""Tell a file's format from its first bytes and, where those do not settle it, from its name."""

import codecs
import re
from pathlib import Path

from wsi_assets.errors import SourceError
from wsi_assets.sources.decompression import COMPRESSION_SUFFIXES
from wsi_assets.sources.streams import compression_of, damaged, not_utf8, open_bytes

_HEAD_BYTES = 8192
_BY_SUFFIX = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".txt": "text",
    ".text": "text",
    ".md": "text",
}
_EXPORT_SUFFIXES = {".ris": "ris", ".nbib": "medline", ".ciw": "web_of_science"}
_XML_ROOTS = {b"mediawiki": "wikipedia", b"PubmedArticleSet": "pubmed"}
XML_ROOT = re.compile(
    rb"(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[[^\]]*\])*>)*+<(\w+)", re.S
)
_WEB_PAGE = re.compile(rb"<!doctype html|<html", re.I)
_EXTRACTOR_DOC = re.compile(rb'<doc id="')
_EXTRACTOR_JSON = re.compile(rb'\{[^\n]*"url": ?"[^"\n]*\?curid=\d+"')
_JSON_LINES = re.compile(rb'\{[ \t]*"[^\n]*(?:\}\s*\n|\Z|\}\s*\Z)')
# Some databases put a few lines about the search above the first record.
_EXPORTS = {
    "medline": re.compile(rb"(?:.*\n){0,5}?PMID- ?\d+\s*\n[A-Z ]{4}-"),
    "ris": re.compile(rb"(?:.*\n){0,10}?TY {1,2}- .*\s*\n[A-Z][A-Z0-9] {1,2}-"),
    "web_of_science": re.compile(rb"FN .*\s*\nVR \d|PT [A-Z] *\n(?:AU|AF|TI|BE|CA|GP|AN) "),
    "scopus": re.compile(rb"Scopus\s+EXPORT DATE:"),
}
_PUBMED_DISPLAY = re.compile(rb"1[.:] .*^PMID: \d+", re.S | re.M)
_FORMATS = (
    "Wikipedia XML, WikiExtractor output, PubMed XML, MEDLINE, RIS, a Scopus or Web of Science"
    " export, txt, JSONL, CSV, TSV or Parquet"
)


class NotACorpusFileError(SourceError):
    """The file is sound, but of another kind. In a folder it is skipped."""

    def __init__(self, path: Path, reason: str, fix: str = f"Give {_FORMATS}.") -> None:
        super().__init__(f"{path} is {reason}. {fix}")
        self.reason = reason


def recognise(path: Path) -> str:
    """The name of the file's reader in `formats`."""
    name = path.name.lower()
    packed = name.endswith(COMPRESSION_SUFFIXES)
    suffix = Path(Path(name).stem if packed else name).suffix
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()

    found = _by_content(head)
    if found == "parquet" and compression_of(path):
        raise SourceError(f"{path} is a Parquet file inside an archive. Unpack it first.")
    if found:
        return found
    if packed and not compression_of(path) and (not head or _WEB_PAGE.match(head)):
        raise damaged(path, "it holds a web page" if head else "it is empty")
    if _BY_SUFFIX.get(suffix) not in ("csv", "jsonl") and (found := _export_format(path, head)):
        return found
    # UTF-16 without a byte order mark decodes as UTF-8, with a NUL after each letter.
    if head.count(0) > len(head) / 5 and suffix in (
        *_BY_SUFFIX,
        *_EXPORT_SUFFIXES,
        ".json",
        ".xml",
    ):
        raise not_utf8(path)
    if suffix in _EXPORT_SUFFIXES and head and not _WEB_PAGE.match(head):
        return _EXPORT_SUFFIXES[suffix]
    if suffix in (*_EXPORT_SUFFIXES, ".parquet") or (
        suffix.startswith(".xml") and not _is_other_xml(head)
    ):
        raise damaged(path, "it does not start as its name says" if head else "it is empty")
    if packed and not compression_of(path) and suffix not in _BY_SUFFIX:
        raise damaged(path, "it is not compressed as its name says")
    return _users_format(path, suffix, head)


def _by_content(head: bytes) -> str | None:
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if _EXTRACTOR_DOC.match(head):
        return "wikiextractor"
    if _EXTRACTOR_JSON.match(head):
        return "wikiextractor_json"
    root = XML_ROOT.match(head)
    return _XML_ROOTS.get(root[1]) if root else None


def _export_format(path: Path, head: bytes) -> str | None:
    if _PUBMED_DISPLAY.match(head):
        fix = 'Save the search again with the format "PubMed".'
        raise NotACorpusFileError(path, 'PubMed\'s "Abstract (text)" display', fix)
    lines = head.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return next((name for name, start in _EXPORTS.items() if start.match(lines)), None)


def _is_other_xml(head: bytes) -> bool:
    root = XML_ROOT.match(head)
    return root is not None and root[1].lower() != b"html"


def _users_format(path: Path, suffix: str, head: bytes) -> str:
    named = _BY_SUFFIX.get(suffix)
    if not head and named != "text":
        raise NotACorpusFileError(path, "empty", "Export it again.")
    if named in ("jsonl", "csv"):
        return named
    if _JSON_LINES.match(head):
        return "jsonl"
    if named:
        return named
    if suffix == ".json":
        raise NotACorpusFileError(path, "not JSON Lines", "Save it with one object a line.")
    if suffix in (".xlsx", ".xls", ".ods"):
        raise NotACorpusFileError(path, "a spreadsheet", 'Save it as "CSV UTF-8".')
    if not suffix and b"\0" not in head and not XML_ROOT.match(head):
        return "text"
    raise NotACorpusFileError(path, "not in a supported format")
