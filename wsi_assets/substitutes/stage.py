"""The `substitutes` stage."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from wsi_assets.parallel import Spread, cores, in_environments
from wsi_assets.sources.listing import latest_listing
from wsi_assets.sources.sharding import CORPUS, record_paths
from wsi_assets.store.outputs import Output, Report
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.detail import DETAIL
from wsi_assets.substitutes.preparation import Preparation


def preparation(build: Build) -> Preparation:
    return Preparation(build.home, build.root, build.settings)


def prepared(build: Build, shard: int = 0) -> Output:
    """The lexicon and the vocabulary."""
    if output := preparation(build).find():
        return output
    raise build.not_ready(SUBSTITUTES, shard)


def calibration(build: Build, shard: int = 0) -> Output | None:
    """The model's calibration, if the method has any use for one."""
    if not DETAIL[build.settings.method].sketched:
        return None
    if output := preparation(build).find_calibration():
        return output
    raise build.not_ready(SUBSTITUTES, shard)


def _prepare(build: Build, shard: int) -> None:
    from wsi_assets.substitutes.language_check import check_parsed

    build.require(CORPUS, shard)  # Before any download, in case the run cannot go on.
    check_parsed(record_paths(latest_listing(build)), build.name, build.settings.language)
    preparation(build).make()
    if DETAIL[build.settings.method].sketched:
        preparation(build).calibrate()


def annotation(build: Build, shard: int) -> dict[str, Any]:
    """All that a passage's substitutes depend on, beside its text."""
    model, calibrated = (
        preparation(build).identity(prepared(build, shard)),
        calibration(build, shard),
    )
    return {
        "model": model,
        "detail": asdict(DETAIL[build.settings.method]),
        "calibration": calibrated and calibrated.version,
    }


def _inputs(build: Build, shard: int) -> dict[str, Any]:
    passages = build.require(CORPUS, shard).manifest.files["passages.parquet"]["sha256"]
    return {"passages": passages, "annotation": annotation(build, shard)}


def _write(build: Build, shard: int, folder: Path) -> Report:
    from wsi_assets.store.tables import read_table
    from wsi_assets.substitutes.reuse import EarlierPassages
    from wsi_assets.substitutes.shards import annotate_shard

    passages = read_table(build.require(CORPUS, shard) / "passages.parquet", ["text", "hash"])
    earlier = EarlierPassages(build, shard, passages["hash"], annotation(build, shard))
    detail = DETAIL[build.settings.method]
    return annotate_shard(passages["text"], earlier, preparation(build), detail, folder)


def device_environments(most: int | None = None) -> list[dict[str, str]]:
    """The environment of each process that runs the model on this host."""
    from wsi_assets.substitutes.hardware import workers

    devices = workers()[:most]
    threads = str(max(1, cores() // len(devices)))
    shares = {"OMP_NUM_THREADS": threads, "RAYON_NUM_THREADS": threads} if devices[1:] else {}
    return [shares | {"WSI_DEVICE": device} for device in devices]


def _processes(_: Build, shards: int) -> Spread | None:
    environments = device_environments(shards)
    return partial(in_environments, environments=environments) if environments[1:] else None


SUBSTITUTES = Stage(
    name="substitutes",
    description="Each content word's best replacements, from one unmasked model pass.",
    sharded=True,
    inputs=_inputs,
    write=_write,
    checks={"offsets_give_back_words": "Sampled occurrences point at a form of their lemma."},
    size=("characters", lambda build, n: build.require(CORPUS, n).manifest.counts["characters"]),
    prepare=_prepare,
    processes=_processes,
    queue="gpu",
    also_stale_if="the model's files have changed",
)
