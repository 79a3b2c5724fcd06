"""The `substitutes` stage."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from wsi_assets.sources.sharding import CORPUS
from wsi_assets.store.outputs import Output, Report
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.detail import DETAIL
from wsi_assets.substitutes.preparation import Preparation


def preparation(build: Build) -> Preparation:
    return Preparation(build.home, build.root, build.settings)


def prepared(build: Build, shard: int = 0) -> Output:
    output = preparation(build).find()
    if output is None:
        raise build.not_ready(SUBSTITUTES, shard)
    return output


def _annotation(build: Build, shard: int) -> dict[str, Any]:
    """All that a passage's substitutes depend on, beside its text."""
    lexicon = prepared(build, shard)
    return {
        "version": 1,
        "revision": lexicon.manifest.inputs["revision"],
        "lexicon": lexicon.version,
        "window": build.settings.window,
        **asdict(DETAIL[build.settings.method]),
    }


def _inputs(build: Build, shard: int) -> dict[str, Any]:
    passages = build.require(CORPUS, shard).manifest.files["passages.parquet"]["sha256"]
    return {"passages": passages, "annotation": _annotation(build, shard)}


def _write(build: Build, shard: int, folder: Path) -> Report:
    from wsi_assets.store.tables import read_table
    from wsi_assets.substitutes.reuse import EarlierPassages
    from wsi_assets.substitutes.shards import annotate_shard

    passages = read_table(build.require(CORPUS, shard) / "passages.parquet", ["text", "hash"])
    earlier = EarlierPassages(build, shard, passages["hash"], _annotation(build, shard))
    detail = DETAIL[build.settings.method]
    return annotate_shard(passages["text"], earlier, preparation(build), detail, folder)


SUBSTITUTES = Stage(
    name="substitutes",
    description="Each content word's best replacements, from one unmasked model pass.",
    sharded=True,
    inputs=_inputs,
    write=_write,
    checks={"offsets_give_back_words": "Sampled occurrences point at a form of their lemma."},
    size=("characters", lambda build, n: build.require(CORPUS, n).manifest.counts["characters"]),
    prepare=lambda build: preparation(build).make(),
)
