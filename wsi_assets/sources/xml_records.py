"""Stream the records of a large XML file, offline and in bounded memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from wsi_assets.sources.streams import check_size, damaged, open_bytes

Element = etree._Element
_CHUNK_BYTES = 1 << 16


def read_elements(path: Path, *tags: str) -> Iterator[Element]:
    """The root's children of these names, in any namespace. Each lasts until the next is read."""
    parser: Any = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    pending = 0
    with open_bytes(path) as stream:
        try:
            chunk = stream.read(_CHUNK_BYTES).lstrip()
            while chunk:
                pending += len(chunk)
                check_size(path, pending)
                parser.feed(chunk)
                for _, element in parser.read_events():
                    pending = 0
                    yield element
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
                chunk = stream.read(_CHUNK_BYTES)
            # A cut between two bzip2 streams is still valid bzip2, so only the closing tag proves
            # the file whole.
            parser.close()
        except etree.XMLSyntaxError as error:
            raise damaged(path, error.msg) from error
