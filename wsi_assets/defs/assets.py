"""The seven assets. Each one calls its stage."""

import warnings
from itertools import groupby
from operator import itemgetter

import dagster as dg

from wsi_assets import pipeline
from wsi_assets.config import MAX_SHARDS, Wiring
from wsi_assets.defs.downloads import download_for
from wsi_assets.defs.failures import as_failure
from wsi_assets.defs.instance import require_cluster_extra
from wsi_assets.defs.liveness import watch
from wsi_assets.defs.metadata import metadata_of, result_of
from wsi_assets.defs.partitions import Partitions
from wsi_assets.defs.wiring import prefixed
from wsi_assets.home import Home
from wsi_assets.parallel import Spread
from wsi_assets.spreading import materialise_shards
from wsi_assets.store.outputs import Output
from wsi_assets.store.stages import Build, Stage, parse_key

_KINDS = {"substitutes": "pytorch", "inverted_index": "duckdb", "sense_embeddings": "numpy"}


def build_assets(home: Home, wiring: Wiring, own_runs: bool = False) -> list[dg.AssetsDefinition]:
    partitions, prefix = Partitions(home), wiring.prefix

    def deps(before: Stage | None, stage: Stage) -> list[dg.AssetDep]:
        if before:
            mapping = partitions.between(before, stage)
            return [dg.AssetDep([*prefix, before.name], partition_mapping=mapping)]
        keys = map(dg.AssetKey.from_user_string, wiring.upstream)
        return [dg.AssetDep(key, partition_mapping=dg.AllPartitionMapping()) for key in keys]

    def asset_for(before: Stage | None, stage: Stage) -> dg.AssetsDefinition:
        key = dg.AssetKey([*prefix, stage.name])
        pool = wiring.gpu_pool if stage.queue == "gpu" else None

        @dg.asset(
            key=key,
            description=stage.description,
            group_name="word_senses",
            partitions_def=partitions.of(stage),
            deps=deps(before, stage),
            check_specs=[
                dg.AssetCheckSpec(name, asset=key, description=promise)
                for name, promise in stage.checks.items()
            ],
            kinds={_KINDS.get(stage.name, "parquet")},
            # With none, Dagster takes every run for new code and marks what follows as stale.
            code_version="1",
            pool=pool,
            # Each run starts a process and loads the model, so one takes all the shards.
            backfill_policy=dg.BackfillPolicy.multi_run(MAX_SHARDS if stage.sharded else 1),
            resource_defs={prefixed(prefix, f"wsi_{stage.name}"): watch(pool, own_runs)},
        )
        def asset(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
            with as_failure():
                return result_of(_materialise(context, home, stage), list(stage.checks))

        return asset

    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        return list(map(asset_for, [None, *pipeline.STAGES[:-1]], pipeline.STAGES, strict=True))


def _materialise(context: dg.AssetExecutionContext, home: Home, stage: Stage) -> dict[str, Output]:
    outputs = {}
    for name, parsed in groupby(map(parse_key, context.partition_keys), itemgetter(0)):
        build = Build(home, name, _workers(context, home, name, stage))
        shards = [shard for _, shard in parsed]
        if stage is pipeline.SOURCE_FILES:
            download_for(context, build)
        for shard, output in zip(shards, materialise_shards(build, stage, shards), strict=True):
            key = build.partition(stage, shard)
            context.add_asset_metadata(metadata_of(output), partition_key=key)
            outputs[key] = output
    return outputs


def _workers(
    context: dg.AssetExecutionContext, home: Home, name: str, stage: Stage
) -> Spread | None:
    if (cluster := home.cluster()) is None:
        return None
    require_cluster_extra()
    from wsi_assets.defs.cluster.steps import Steps

    return Steps(context, cluster, home.data / name, stage.queue).spread
