"""Read text files: as one document, or as one for each line or paragraph."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice, pairwise
from pathlib import Path

from wsi_assets.sources.document import Document
from wsi_assets.sources.identities import Identities
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import check_size, read_lines

_SAMPLE_LINES = 500
_WRAP_WIDTHS = range(30, 133)
_SENTENCE_ENDS = tuple(".!?\"”’')。！？")


def read_whole_text(file: SourceFile) -> Iterator[Document]:
    fix = "Name the file itself, not its folder, to read each line as a document."
    text = "".join(_within_limit(file.path, read_lines(file.path), fix))
    yield Document(file.name, text.strip())


def read_text_lines(file: SourceFile) -> Iterator[Document]:
    lines = map(str.strip, read_lines(file.path))
    if _is_hard_wrapped([line.strip() for line in islice(read_lines(file.path), _SAMPLE_LINES)]):
        fix = "Put blank lines between its paragraphs."
        blocks = (block for is_text, block in groupby(lines, key=bool) if is_text)
        texts: Iterable[str] = (" ".join(_within_limit(file.path, b, fix)) for b in blocks)
    else:
        texts = filter(None, lines)
    with closing(Identities()) as identities:
        for text in texts:
            yield Document(identities.from_text(text), text)


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Whether lines mostly break in mid-sentence, and only because the next word would not fit."""
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    if not breaks:
        return False
    # A few overlong lines, such as addresses, must not set the margin.
    margin = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    wrapped = sum(
        len(line) + 1 + len(following.split()[0]) > 0.85 * margin
        and not line.endswith(_SENTENCE_ENDS)
        for line, following in breaks
    )
    # Headlines and queries also end without a stop, but none of them ends with one.
    has_sentences = any(line.endswith(_SENTENCE_ENDS) for line in lines)
    return margin in _WRAP_WIDTHS and has_sentences and wrapped > 0.6 * len(breaks)


def _within_limit(path: Path, lines: Iterable[str], fix: str) -> Iterator[str]:
    size = 0
    for line in lines:
        check_size(path, size := size + len(line), fix)
        yield line
