"""The search index, which is made as a result is published, and is no asset of its own."""

from pathlib import Path
from typing import Any

from wsi_assets.index.stage import INVERTED_INDEX
from wsi_assets.sources.sharding import CORPUS
from wsi_assets.store.outputs import Report, fingerprint
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import SUBSTITUTES
from wsi_assets.tagging.stage import TAGGED_CORPUS


def _inputs(build: Build, _: int) -> dict[str, Any]:
    shards = map(build.require_all, (CORPUS, SUBSTITUTES, TAGGED_CORPUS))
    return {"version": 2, "shards": fingerprint([[o.version for o in each] for each in shards])}


def _write(build: Build, _: int, folder: Path) -> Report:
    from wsi_assets.index.database import Index
    from wsi_assets.index.search_writing import write_search_index

    with Index(build.root, build.require(INVERTED_INDEX).folder) as index:
        texts, tags = map(build.require_all, (CORPUS, TAGGED_CORPUS))
        return write_search_index(index, texts, tags, folder)


SEARCH_INDEX = Stage(
    name="search_index",
    description="Every shard's tags by lemma, with the documents' dates and columns.",
    sharded=False,
    inputs=_inputs,
    write=_write,
    checks={},
)
