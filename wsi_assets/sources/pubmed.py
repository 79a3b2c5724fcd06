"""Read PubMed's baseline and update files, and efetch replies."""

from collections.abc import Iterator

from wsi_assets.sources.abstracts import without_boilerplate
from wsi_assets.sources.citations import work_keys
from wsi_assets.sources.dates import iso_date, parse_date
from wsi_assets.sources.document import DELETED, BadRecord, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.xml_records import Element, read_elements, without_id

_RECORDS = ("PubmedArticle", "PubmedBookArticle")
_DELETIONS = ("DeleteCitation", "DeleteDocument")


def read_pubmed(file: SourceFile) -> Iterator[Document]:
    for number, record in enumerate(read_elements(file.path, *_RECORDS, *_DELETIONS), 1):
        if isinstance(record, BadRecord):
            yield record.at(f"record {number}")
        elif record.tag in _DELETIONS:
            for pmid in record.iterchildren("PMID"):
                yield Document(_text(pmid), version=_version(pmid), dropped=DELETED)
        else:
            yield _document(record) or without_id(record).at(f"record {number}")


def _document(whole: Element) -> Document | None:
    record = next(whole.iterchildren("MedlineCitation", "BookDocument"), whole)
    pmid = _child(record, "PMID")
    if pmid is None or not (number := _text(pmid)):
        return None
    if record.tag == "BookDocument":
        article: Element | None = record
        published = _child(record, "Book", "PubDate")
    else:
        article = _child(record, "Article")
        published = _child(article, "Journal", "JournalIssue", "PubDate")
    abstract = _child(article, "Abstract")
    sections = [] if abstract is None else map(_text, abstract.iterchildren("AbstractText"))
    text = "\n\n".join(filter(None, sections))
    document = Document(
        id=number,
        text=text,
        title=_text(_child(article, "ArticleTitle")) or _text(_child(record, "Book", "BookTitle")),
        date=_date(published),
        version=_version(pmid),
        keys=work_keys(number, _doi(whole)),
    )
    return without_boilerplate(document)


def _doi(record: Element) -> str:
    ids = _child(record, "PubmedData", "ArticleIdList")
    dois = () if ids is None else (each.text for each in ids if each.get("IdType") == "doi")
    return next(iter(dois), None) or ""


def _child(element: Element | None, *tags: str) -> Element | None:
    # Several times faster than `find`, which interprets its path in Python.
    for tag in tags:
        if element is not None:
            element = next(element.iterchildren(tag), None)
    return element


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    if not len(element):
        return _on_one_line(element.text or "")
    for formula in list(element.iter("{*}math")):
        symbols = formula.iter("{*}mi", "{*}mn", "{*}mo", "{*}mtext")
        flattened = "".join((symbol.text or "").strip() for symbol in symbols)
        formula[:] = []
        formula.text = flattened
    return _on_one_line("".join(map(str, element.itertext())))


def _on_one_line(text: str) -> str:
    # Of all white space only " " is printable, and checking is quicker than splitting.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _version(pmid: Element) -> int:
    version = pmid.get("Version", "")
    return int(version) if version.isdecimal() and len(version) < 10 else 1


def _date(published: Element | None) -> str | None:
    parts = {} if published is None else {part.tag: part.text or "" for part in published}
    if "Year" in parts:
        return iso_date(parts["Year"], parts.get("Month", ""), parts.get("Day", ""))
    # A MedlineDate is free text that starts with the year, such as "1998 Dec-1999 Jan".
    return parse_date(parts.get("MedlineDate", "")[:4])[0]
