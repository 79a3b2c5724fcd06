"""Stream the records of a large XML file, offline and in bounded memory.

Runs of whole records are parsed as small documents of their own, so that a fault in one record
costs no other.
"""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from wsi_assets.sources.document import BadRecord
from wsi_assets.sources.recognition import XML_ROOT
from wsi_assets.sources.streams import check_size, damaged, open_bytes

Element = etree._Element
_CHUNK_BYTES = 1 << 17
_LONGEST_TAG = 64
_POSITION = re.compile(r",? line \d+(, column \d+)?")


def read_elements(path: Path, *tags: str) -> Iterator[Element | BadRecord]:
    """The root's children of these names, in any namespace. Name the commonest first."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    wanted = [f"{{*}}{tag}" for tag in tags]
    for opening, run, closing in _runs(path, [f"</{tag}>".encode() for tag in tags]):
        try:
            yield from etree.fromstring(opening + run + closing, parser).iterchildren(*wanted)
            continue
        except etree.XMLSyntaxError:
            pass
        for piece in _pieces(run, "|".join(tags).encode()):
            try:
                yield from etree.fromstring(opening + piece + closing, parser).iterchildren(*wanted)
            except etree.XMLSyntaxError as error:
                cause = f"is not well-formed XML ({_POSITION.sub('', error.msg)})"
                yield BadRecord(cause, piece.decode(errors="replace"))


def without_id(record: Element) -> BadRecord:
    return BadRecord("has no id", etree.tostring(record, encoding="unicode"))


def _pieces(run: bytes, names: bytes) -> Iterator[bytes]:
    """Cut before each record's opening tag and after each closing one."""
    start = 0
    for tag in re.finditer(rb"<(?:%s)[\s/>]|(</(?:%s)\s*>)" % (names, names), run):
        cut = tag.end() if tag[1] else tag.start()
        yield run[start:cut]
        start = cut
    yield run[start:]


def _runs(path: Path, ends: list[bytes]) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Runs of whole records, each between the file's own opening and closing."""
    with open_bytes(path) as stream:
        start = stream.read(_CHUNK_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
        root = XML_ROOT.match(start)
        opened = start.find(b">", root.end()) + 1 if root else 0
        if root is None or not opened:
            raise damaged(path, "its first tag never ends")
        opening, closing = start[:opened], b"</%s>" % root[1]
        if opening.endswith(b"/>"):
            return
        pending, searched = bytearray(start[opened:]), 0
        while True:
            cut = 0
            for end in ends:
                if (found := pending.rfind(end, max(cut, searched))) >= 0:
                    cut = found + len(end)
            check_size(path, len(pending) - cut)
            if cut:
                yield opening, bytes(pending[:cut]), closing
                del pending[:cut]
            searched = max(0, len(pending) - _LONGEST_TAG)
            if not (chunk := stream.read(_CHUNK_BYTES)):
                break
            pending += chunk
    # A cut between two bzip2 streams is still valid bzip2, so only the closing tag proves the
    # file whole.
    last, mark, after = bytes(pending).rpartition(closing[:-1])
    if not mark or not re.fullmatch(rb"\s*>(?:\s|<!--.*?-->)*+", after, re.S):
        raise damaged(path, f"it does not end with {closing.decode()}")
    yield opening, last, closing
