"""Read WikiExtractor's output: `<doc>` blocks, which are not XML, or one JSON object a line."""

import re
from collections.abc import Iterator

from wsi_assets.sources.document import BadRecord, Document
from wsi_assets.sources.json_lines import read_objects
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import check_size, damaged, read_lines
from wsi_assets.sources.tables import cell_text
from wsi_assets.sources.wiki_residue import tidy_paragraph, unescape

_OPENING = re.compile(r'<doc id="([^"]+)"(?:.*? title="(.*)")?')
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")


def read_extractor_docs(file: SourceFile) -> Iterator[Document]:
    lines: list[str] = []
    first = size = 0
    for number, line in enumerate(read_lines(file.path), 1):
        if lines and _OPENING.match(line):
            yield BadRecord("starts a document with no </doc>", "".join(lines)).at(f"line {first}")
            lines = []
        if not lines:
            if not line.strip():
                continue
            first, size = number, 0
        check_size(file.path, size := size + len(line))
        lines.append(line)
        if line.rstrip() == "</doc>":
            if opening := _OPENING.match(lines[0]):
                yield _document(opening[1], opening[2] or "", lines[1:-1])
            else:
                yield BadRecord("is outside any <doc>", "".join(lines)).at(f"line {first}")
            lines = []
    if lines:
        raise damaged(file.path, "the last document has no </doc>")


def read_extractor_json(file: SourceFile) -> Iterator[Document]:
    for number, record in read_objects(file.path):
        if isinstance(record, BadRecord):
            yield record.at(f"line {number}")
        elif not cell_text(record.get("id")):
            yield BadRecord("has no id", cell_text(record)).at(f"line {number}")
        else:
            page_id, title, text = (cell_text(record.get(key)) for key in ("id", "title", "text"))
            yield _document(page_id, title, text.split("\n"))


def _document(page_id: str, title: str, lines: list[str]) -> Document:
    title = unescape(title)
    lines = [line for line in map(str.strip, lines) if line]
    if lines and unescape(lines[0]) == title:
        del lines[0]
    paragraphs = (
        # Recent versions escape the tags that they leave behind.
        tidy_paragraph(unescape(_PLACEHOLDER.sub("", line)))
        for line in lines
        if not line.startswith(("Section::::", "BULLET::::"))
    )
    return Document(page_id, "\n\n".join(filter(None, paragraphs)), title)
