"""Read any recognised file as a stream of documents."""

from collections.abc import Callable, Iterator

from wsi_assets.sources.delimited import has_tabbed_header, read_delimited
from wsi_assets.sources.document import Columns, Document
from wsi_assets.sources.json_lines import read_json_lines
from wsi_assets.sources.parquet import read_parquet
from wsi_assets.sources.plain_text import read_text_lines, read_whole_text
from wsi_assets.sources.pubmed import read_pubmed
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.wikiextractor import read_extractor_docs, read_extractor_json
from wsi_assets.sources.wikipedia import read_wikipedia

_READERS: dict[str, Callable[[SourceFile], Iterator[Document]]] = {
    "wikipedia": read_wikipedia,
    "wikiextractor": read_extractor_docs,
    "wikiextractor_json": read_extractor_json,
    "pubmed": read_pubmed,
    "text": read_whole_text,
    "lines": read_text_lines,
}
_TABLE_READERS: dict[str, Callable[[SourceFile, Columns], Iterator[Document]]] = {
    "csv": read_delimited,
    "jsonl": read_json_lines,
    "parquet": read_parquet,
}


def read_documents(file: SourceFile, columns: Columns) -> Iterator[Document]:
    """Every record of the file, in order, those without text included. Yields at least one."""
    if file.format in ("text", "lines") and has_tabbed_header(file.path, columns):
        documents = read_delimited(file, columns)
    elif file.format in _TABLE_READERS:
        documents = _TABLE_READERS[file.format](file, columns)
    else:
        documents = _READERS[file.format](file)

    document = None
    for document in documents:
        if not document.dropped and not document.text.strip():
            document.dropped = "empty"
        if document.dropped:
            document.text = ""
        yield document
    if document is None:
        yield Document(file.name, dropped="empty_file")
