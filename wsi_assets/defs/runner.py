"""Materialising a corpus in this process, one Dagster run for each partition that needs it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext

import dagster as dg

from wsi_assets import pipeline, progress
from wsi_assets.defs.assets import GPU_POOL, build_assets
from wsi_assets.defs.failures import as_error
from wsi_assets.defs.instance import open_instance, process_tags
from wsi_assets.store.stages import Build, Stage

VERSION_TAG = "dagster/data_version"


def run_stages(
    build: Build,
    stages: Sequence[Stage],
    *,
    prefix: Sequence[str] = (),
    gpu_pool: str = GPU_POOL,
    given: dg.DagsterInstance | None = None,
) -> Iterator[tuple[Stage, list[int], float]]:
    """After each stage, yield it, the shards that had to be made, and the seconds it took."""
    assets = build_assets(build.home, prefix, gpu_pool)
    with nullcontext(given) if given else open_instance(build.home) as instance:
        changed: set[int] = set()
        upstream = None
        for stage, asset in zip(stages, assets, strict=False):
            started = time.perf_counter()
            missing = [shard for shard in build.shards(stage) if not build.find(stage, shard)]
            # Dagster marks a partition stale until it has seen it made from its present parents.
            aligned = upstream and upstream.sharded and stage.sharded
            reparented = changed if aligned or not changed else set(build.shards(stage))
            changed = set()
            job = None
            with _shared_bar(build, stage, missing):
                for shard in build.shards(stage):
                    key = build.partition(stage, shard)
                    recorded = _recorded_version(instance, asset.key, key)
                    output = build.find(stage, shard)
                    if output and output.version == recorded and shard not in reparented:
                        pipeline.materialise(build, stage, shard)
                        continue
                    if asset.op.pool:
                        _say_if_waiting(instance, asset.op.pool)
                    job = job or _job_of(assets, asset)
                    execute(job, instance, key)
                    if build.require(stage, shard).version != recorded:
                        changed.add(shard)
            upstream = stage
            yield stage, missing, time.perf_counter() - started


def _job_of(assets: list[dg.AssetsDefinition], asset: dg.AssetsDefinition) -> dg.JobDefinition:
    name = f"wsi_run_{asset.key.path[-1]}"
    definitions = dg.Definitions(assets, jobs=[dg.define_asset_job(name, [asset])])
    return definitions.resolve_job_def(name)


def execute(
    job: dg.JobDefinition,
    instance: dg.DagsterInstance,
    key: str,
    ops: dict[str, dg.Config] | None = None,
) -> dg.ExecuteInProcessResult:
    config = dg.RunConfig(ops, loggers={"console": {"config": {"log_level": "CRITICAL"}}})
    with as_error():
        return job.execute_in_process(config, instance, key, tags=process_tags())


def _say_if_waiting(instance: dg.DagsterInstance, pool: str) -> None:
    slots = instance.event_log_storage.get_concurrency_info(pool)
    if 0 < slots.slot_count <= slots.active_slot_count:
        progress.say(f'Waiting for another run to leave the pool "{pool}".')


def _recorded_version(instance: dg.DagsterInstance, asset: dg.AssetKey, key: str) -> str | None:
    wanted = dg.AssetRecordsFilter(asset, asset_partitions=[key])
    for record in instance.fetch_materializations(wanted, limit=1).records:
        if record.asset_materialization and record.asset_materialization.tags:
            return record.asset_materialization.tags.get(VERSION_TAG)
    return None


def _shared_bar(build: Build, stage: Stage, shards: list[int]) -> AbstractContextManager[object]:
    if stage.size is None or not shards:
        return nullcontext()
    unit, measure = stage.size
    return progress.bar(stage.name, sum(measure(build, shard) for shard in shards), unit)
