"""Cutting a document into passages, so that joining them gives the document back."""

import hashlib
import re
from collections.abc import Iterator

# Nobody wraps lines by hand at this width, so a longer line is a paragraph of its own.
WIDEST_WRAPPED_LINE = 200

_LINE_BREAK = re.compile(r"\n\s*")


def split_passages(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each paragraph's offset, its text, and the white space that follows it."""
    start = line = 0
    for match in _LINE_BREAK.finditer(text):
        ends_paragraph = match[0].count("\n") > 1 or match.start() - line > WIDEST_WRAPPED_LINE
        line = match.end()
        if ends_paragraph and (passage := text[start:line].rstrip()):
            yield start, passage, text[start + len(passage) : line]
            start = line
    if passage := text[start:].rstrip():
        yield start, passage, text[start + len(passage) :]


def text_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")
