"""What the databases' exports have in common: a work, its abstract and its identifiers."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from wsi_assets.sources.abstracts import without_boilerplate
from wsi_assets.sources.columns import column_key, matching_columns
from wsi_assets.sources.document import Columns, Document

_PMID = re.compile(r"(?:^|MEDLINE:|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)0*([1-9]\d{0,8})(?![\d.-])")
_DOI = re.compile(r"\b10\.\d+/\S+")
_ACCESSION = re.compile(r"2-s2\.0-\d+|\b(?:WOS|ISI):\w+")

_ACCESSION_COLUMNS = ("eid", "ut", "ut(uniquewosid)")
_PMID_COLUMNS = ("pmid", "pubmedid", "pm")
_DOI_COLUMNS = ("doi", "di")
_YEAR_COLUMNS = ("year", "publicationyear", "py")
_ABSTRACT_COLUMNS = ("abstract", "abstractnote", "ab")


def work_keys(pmid: str = "", doi: str = "", links: str = "") -> list[str]:
    """The identifiers found, as `kind:value`, with the one that makes the best id first."""
    found = {
        "pmid": (match := _PMID.match(pmid) or _PMID.search(f" {links}")) and match[1],
        "accession": links and (match := _ACCESSION.search(links)) and match[0],
        "doi": (match := _DOI.search(unquote(doi))) and match[0].rstrip(".,;").lower(),
    }
    return [f"{kind}:{value}" for kind, value in found.items() if value]


def as_citation(document: Document, keys: list[str]) -> Document:
    """Mark a record as one that other exports may hold too, and give it an id if it has none."""
    document = without_boilerplate(document)
    if not document.dropped or not keys:
        wording = re.sub(r"\W+", "", f"{document.title}{document.text}").casefold()
        keys = [*keys, f"text:{hashlib.blake2b(wording.encode(), digest_size=8).hexdigest()}"]
    document.id = document.id or keys[0].partition(":")[2]
    document.keys, document.is_exported = keys, True
    return document


def is_abstract(column: str) -> bool:
    return column_key(column) in _ABSTRACT_COLUMNS


def is_export(header: Sequence[str], named: Columns) -> bool:
    """Whether a table came from Scopus, Web of Science or the like."""
    names = set(map(column_key, header))
    if not any(map(is_abstract, header)):
        return False
    ids = matching_columns(header, "id", named.id)
    has_own_ids = any(named.id or column_key(name) not in _PMID_COLUMNS for name in ids)
    is_known = {"eid", "title"} <= names or {"pt", "ti"} <= names or "ut(uniquewosid)" in names
    return is_known or (not has_own_ids and not names.isdisjoint((*_DOI_COLUMNS, "sourcetitle")))


def export_columns(header: Sequence[str], named: Columns) -> Columns:
    """Web of Science's "ID" holds keywords, and its "Publication Date" has no year."""
    year = next((name for name in header if column_key(name) in _YEAR_COLUMNS), None)
    return Columns(
        named.text, named.id or "", named.title, year if named.date is None else named.date
    )


def row_keys(cells: Mapping[str, str]) -> list[str]:
    """`cells` are by `column_key`."""

    def cell(*names: str) -> str:
        return " ".join(filter(None, (cells.get(name, "").strip() for name in names)))

    pmid = cell(*_PMID_COLUMNS).removesuffix(".0")
    return work_keys(pmid, cell(*_DOI_COLUMNS), cell(*_ACCESSION_COLUMNS, "link", "url"))
