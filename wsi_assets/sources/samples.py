"""Some of a corpus's text, the same each time, for checks that need not see all of it."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress

from wsi_assets.errors import SourceError
from wsi_assets.sources.discovery import SourceFile
from wsi_assets.sources.document import Columns
from wsi_assets.sources.formats import read_documents

_OPENING_CHARACTERS = 5_000_000
_MOST_FILES = 200
_MOST_GROUPS = 100
_TEXTS_PER_GROUP = 200


def opening_texts(files: Sequence[SourceFile], columns: Columns) -> Iterator[str]:
    """The first texts of files that are not parsed yet. Their faults are left to the parsing."""
    chosen = random.Random(0).sample(files, min(len(files), _MOST_FILES))
    sizes = [file.path.stat().st_size + 1 for file in chosen]
    for file, size in zip(chosen, sizes, strict=True):
        left = _OPENING_CHARACTERS * size / sum(sizes)
        with suppress(SourceError):
            for document in read_documents(file, columns):
                yield document.text
                if (left := left - len(document.text) - 100) < 0:
                    break


def scattered_texts(paths: Sequence[str]) -> Iterator[str]:
    """Texts from all over the parsed files."""
    import pyarrow.parquet as pq

    generator = random.Random(0)
    chosen = generator.sample(paths, min(len(paths), _MOST_FILES))
    groups = [(p, group) for p in chosen for group in range(pq.read_metadata(p).num_row_groups)]
    for path, group in generator.sample(groups, min(len(groups), _MOST_GROUPS)):
        with pq.ParquetFile(path) as file:
            texts = file.read_row_group(group, ["text"])["text"].to_pylist()
        yield from generator.sample(texts, min(len(texts), _TEXTS_PER_GROUP))
