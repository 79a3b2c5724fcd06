"""Read any recognised file as a stream of documents."""

from collections.abc import Callable, Iterator

from wsi_assets.errors import SourceError
from wsi_assets.sources.delimited import has_tabbed_header, read_delimited
from wsi_assets.sources.document import MALFORMED, Columns, Document
from wsi_assets.sources.json_lines import read_json_lines
from wsi_assets.sources.parquet import read_parquet
from wsi_assets.sources.plain_text import read_text_lines, read_whole_text
from wsi_assets.sources.pubmed import read_pubmed
from wsi_assets.sources.scopus_text import read_scopus_text
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.tagged_exports import read_medline, read_ris, read_web_of_science
from wsi_assets.sources.wikiextractor import read_extractor_docs, read_extractor_json
from wsi_assets.sources.wikipedia import read_wikipedia

_READERS: dict[str, Callable[[SourceFile], Iterator[Document]]] = {
    "wikipedia": read_wikipedia,
    "wikiextractor": read_extractor_docs,
    "wikiextractor_json": read_extractor_json,
    "pubmed": read_pubmed,
    "medline": read_medline,
    "ris": read_ris,
    "web_of_science": read_web_of_science,
    "scopus": read_scopus_text,
    "text": read_whole_text,
    "lines": read_text_lines,
}
_TABLE_READERS: dict[str, Callable[[SourceFile, Columns], Iterator[Document]]] = {
    "csv": read_delimited,
    "jsonl": read_json_lines,
    "parquet": read_parquet,
}
_BAD_RECORDS_ALWAYS_BORNE = 10


def read_documents(file: SourceFile, columns: Columns) -> Iterator[Document]:
    """Every record of the file, in order, those without text included. Yields at least one."""
    if file.format in ("text", "lines") and has_tabbed_header(file.path, columns):
        documents = read_delimited(file, columns)
    elif file.format in _TABLE_READERS:
        documents = _TABLE_READERS[file.format](file, columns)
    else:
        documents = _READERS[file.format](file)

    records = bad = 0
    first_bad: dict[str, str] = {}
    for document in documents:
        records += 1
        if document.dropped == MALFORMED:
            bad += 1
            first_bad = first_bad or document.fields
            document.id = f"{file.name}, {document.id}"
        elif not document.dropped and not document.text.strip():
            document.dropped = "empty"
        if document.dropped:
            document.text = ""
        yield document
    if not records:
        yield Document(file.name, dropped="empty_file")
    # So many faults are the file's, and the rows that seem to read may be wrong too.
    elif bad == records or bad > max(_BAD_RECORDS_ALWAYS_BORNE, records / 10):
        raise SourceError(
            f"{file.path}, {first_bad['place']}, {first_bad['cause']}. In all, {bad:,} of its"
            f" {records:,} records cannot be read. Mend the file, or export it again."
        )
