"""Read MEDLINE, RIS and Web of Science's plain text."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from wsi_assets.sources.citations import as_citation, work_keys
from wsi_assets.sources.dates import parse_date
from wsi_assets.sources.document import BadRecord, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import damaged
from wsi_assets.sources.tagged_records import Dialect, Tags, read_tagged

# A word processor may have changed the spaces and the hyphen.
_MEDLINE = Dialect(re.compile(r"(?=[A-Z\s]{4}[-–])([A-Z]{2,4})\s*[-–]"), "PMID", once=("OWN", "TI"))
_RIS = Dialect(re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?!\S)"), "TY", "ER")
_WEB_OF_SCIENCE = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?!\S)"), "PT", "ER", frame=("FN", "VR", "EF")
)

_SECTION_LABEL = re.compile(r"(?:^|(?<=[.?!)] ))[A-Z][A-Z ,/&()-]{2,50}: ")
_PUBMED_NAMES = re.compile(r"pubmed|medline|nlm", re.I)


def read_medline(file: SourceFile) -> Iterator[Document]:
    # Nothing closes a record, but PubMed ends every article's with its source.
    records = sourced = 0
    has_source = True
    for number, tags in read_tagged(file.path, _MEDLINE):
        if not isinstance(tags, BadRecord):
            has_source = bool(tags["SO"] or tags["BTI"])
            records, sourced = records + 1, sourced + has_source
        yield _document(number, tags, _from_medline)
    if not has_source and 0 < sourced == records - 1:
        raise damaged(file.path, "its last record has no SO line")


def read_ris(file: SourceFile) -> Iterator[Document]:
    return (_document(*record, _from_ris) for record in read_tagged(file.path, _RIS))


def read_web_of_science(file: SourceFile) -> Iterator[Document]:
    records = read_tagged(file.path, _WEB_OF_SCIENCE)
    return (_document(*record, _from_web_of_science) for record in records)


def cited(keys: list[str], abstract: str, title: str, date: str, **fields: str) -> Document:
    fields["doi"] = next((key.removeprefix("doi:") for key in keys if key.startswith("doi:")), "")
    return as_citation(Document("", abstract, title, parse_date(date)[0], fields), keys)


def _document(number: int, tags: Tags | BadRecord, read: Callable[[Tags], Document]) -> Document:
    return tags.at(f"line {number}") if isinstance(tags, BadRecord) else read(tags)


def _joined(tags: Tags, *names: str, between: str = " ") -> str:
    """The values of the first of these tags that has any, each on one line."""
    values = next((tags[name] for name in names if tags[name]), [])
    return between.join(" ".join(value.split()) for value in values)


def _from_medline(tags: Tags) -> Document:
    value = partial(_joined, tags)
    doi = " ".join(each for each in tags["AID"] + tags["LID"] if each.endswith("[doi]"))
    abstract = value("AB")
    # Sections become paragraphs without their labels, as in PubMed's XML.
    before, *sections = _SECTION_LABEL.split(abstract)
    if not before and len(sections) > 1:
        abstract = "\n\n".join(filter(None, map(str.strip, sections)))
    return cited(
        work_keys(value("PMID"), doi),
        abstract,
        value("TI", "BTI"),
        value("DP"),
        authors=value("FAU", "AU", between="; "),
        journal=value("JT", "TA"),
    )


def _from_ris(tags: Tags) -> Document:
    value = partial(_joined, tags)
    # RIS has no tag for a PMID. Scopus puts it in C2, and PubMed's resellers in AN.
    database = f"{value('DB')} {value('DP')}"
    borrowed = ["C2"] if "Scopus" in database else ["AN"] if _PUBMED_NAMES.search(database) else []
    links = " ".join(tags["AN"] + tags["UR"] + tags["L2"])
    doi = " ".join(tags["DO"] + tags["DI"] + [link for link in tags["UR"] if "doi.org/" in link])
    return cited(
        work_keys(value("PM", *borrowed), doi, links),
        value("AB", "N2", between="\n\n"),
        value("TI", "T1"),
        value("PY", "Y1", "DA").rstrip("/"),
        authors=value("AU", "A1", between="; "),
        journal=value("JF", "T2", "JO", "JA"),
    )


def _from_web_of_science(tags: Tags) -> Document:
    value = partial(_joined, tags)
    return cited(
        work_keys(value("PM"), value("DI"), value("UT")),
        value("AB"),
        value("TI"),
        value("PY"),
        authors="; ".join(tags["AF"] or tags["AU"]).replace("\n", "; "),
        journal=value("SO"),
    )
