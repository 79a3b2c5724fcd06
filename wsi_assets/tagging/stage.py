"""The `tagged_corpus` stage."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_assets import progress
from wsi_assets.senses.stage import SENSE_CLUSTERS
from wsi_assets.store.outputs import Report
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import SUBSTITUTES

if TYPE_CHECKING:
    from wsi_assets.senses.evidence import Sense


def _inputs(build: Build, shard: int) -> dict[str, Any]:
    return {
        "version": 1,
        "substitutes": build.require(SUBSTITUTES, shard).version,
        "senses": build.require(SENSE_CLUSTERS).version,
        "method": build.settings.method,
    }


def _write(build: Build, shard: int, folder: Path) -> Report:
    from wsi_assets.tagging.shards import tag_shard

    annotated = build.require(SUBSTITUTES, shard)
    senses = _ambiguous(tuple(build.require(SENSE_CLUSTERS).parts))
    with progress.bar("tagged_corpus", _occurrences(build, shard), "occurrences") as advance:
        return tag_shard(annotated.folder, senses, build.settings.method, folder, advance)


def _occurrences(build: Build, shard: int) -> int:
    return build.require(SUBSTITUTES, shard).manifest.counts["occurrences"]


@lru_cache(maxsize=1)
def _ambiguous(buckets: tuple[Path, ...]) -> dict[str, list[Sense]]:
    """Kept between shards. Outputs never change, so their paths are a safe key."""
    from wsi_assets.senses.inventory import Inventory

    return Inventory(buckets).ambiguous()


TAGGED_CORPUS = Stage(
    name="tagged_corpus",
    description="A sense, and a confidence, for each occurrence in a shard.",
    sharded=True,
    inputs=_inputs,
    write=_write,
    checks={"most_tags_are_confident": "Most tags of ambiguous words are at least 50% confident."},
    size=("occurrences", _occurrences),
)
