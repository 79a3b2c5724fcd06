"""The `tagged_corpus` stage."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from wsi_assets import progress
from wsi_assets.senses.stage import SENSE_CLUSTERS
from wsi_assets.store.outputs import Output, Report
from wsi_assets.store.snapshots import read_snapshot
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import SUBSTITUTES

if TYPE_CHECKING:
    from wsi_assets.tagging.shards import Tagger

_loading = Lock()


def _inputs(build: Build, shard: int) -> dict[str, Any]:
    """Only the senses of the shard's own lemmas count."""
    return {
        "version": 1,
        "substitutes": build.require(SUBSTITUTES, shard).version,
        "senses": build.require(SENSE_CLUSTERS).manifest.details["shards"][shard],
    }


def _write(build: Build, shard: int, folder: Path) -> Report:
    from wsi_assets.tagging.shards import tag_shard

    annotated = build.require(SUBSTITUTES, shard)
    with _loading:
        tagger = _tagger(build.settings.method, tuple(build.require(SENSE_CLUSTERS).parts))
    with progress.bar("tagged_corpus", _occurrences(build, shard), "occurrences") as advance:
        return tag_shard(annotated.folder, tagger, _earlier(build, shard), folder, advance)


def _earlier(build: Build, shard: int) -> Path | None:
    """The published tags of these very occurrences."""
    snapshot, inputs = read_snapshot(build.root), _inputs(build, shard)
    keys = snapshot.outputs["tagged_corpus"][shard : shard + 1] if snapshot else []
    for output in filter(None, (Output.at(build.root / key) for key in keys)):
        if output.manifest.inputs | {"senses": inputs["senses"]} == inputs:
            return output.folder
    return None


def _occurrences(build: Build, shard: int) -> int:
    return build.require(SUBSTITUTES, shard).manifest.counts["occurrences"]


@lru_cache(maxsize=1)
def _tagger(method: str, buckets: tuple[Path, ...]) -> Tagger:
    """Kept between shards. Outputs never change, so their paths are a safe key."""
    from wsi_assets.senses.inventory import Inventory
    from wsi_assets.tagging.shards import Tagger

    return Tagger.of(method, Inventory(buckets))


TAGGED_CORPUS = Stage(
    name="tagged_corpus",
    description="A sense, and a confidence, for each occurrence in a shard.",
    sharded=True,
    inputs=_inputs,
    write=_write,
    checks={"most_tags_are_confident": "Most tags of ambiguous words are at least 50% confident."},
    size=("occurrences", _occurrences),
)
