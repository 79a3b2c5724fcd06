"""Read Scopus's plain text: a citation in untagged lines, then `LABEL: value` lines."""

import re
from collections.abc import Iterator

from wsi_assets.sources.citations import work_keys
from wsi_assets.sources.document import BadRecord, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import check_size, damaged, read_lines
from wsi_assets.sources.tagged_exports import cited

_OUTSIDE = re.compile(r"\ufeff?(?:Scopus|EXPORT DATE:.*|OPEN ACCESS:.*|EID:.*|)")
_LABELLED = re.compile(r"^([A-Z][A-Z ]+): ?(.*)", re.M)
_CITATION = re.compile(r"^(.*)\n\((\d{4})\) ?([^,\n]*)", re.M)
_LINK = re.compile(r"^https?://\S*scopus\S*", re.M)


def read_scopus_text(file: SourceFile) -> Iterator[Document]:
    lines: list[str] = []
    first = size = 0
    for number, line in enumerate(map(str.strip, read_lines(file.path)), 1):
        if not lines:
            if _OUTSIDE.fullmatch(line):
                continue
            first, size = number, 0
        check_size(file.path, size := size + len(line) + 1)
        lines.append(line)
        if line.startswith("SOURCE: Scopus"):
            yield _document(first, "\n".join(filter(None, lines)))
            lines = []
    if lines:
        raise damaged(file.path, f'the record at line {first} does not end with "SOURCE: Scopus"')


def _document(number: int, record: str) -> Document:
    labelled = _LABELLED.findall(record)
    if sum(label == "ABSTRACT" for label, _ in labelled) > 1:
        return BadRecord('starts a record with no "SOURCE: Scopus"', record).at(f"line {number}")
    values = dict(labelled)
    title, year, journal = match.groups() if (match := _CITATION.search(record)) else ("", "", "")
    links = " ".join([*_LINK.findall(record), values.get("EID", "")])
    keys = work_keys(values.get("PUBMED ID", ""), values.get("DOI", ""), links)
    authors = record.partition("\n")[0]
    return cited(keys, values.get("ABSTRACT", ""), title, year, authors=authors, journal=journal)
