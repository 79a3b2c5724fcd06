"""The seven assets. Each one calls its stage."""

import warnings
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import dagster as dg

from wsi_assets import pipeline
from wsi_assets.config import MAX_SHARDS, Home
from wsi_assets.defs.downloads import download_for
from wsi_assets.defs.failures import as_failure
from wsi_assets.defs.instance import this_process
from wsi_assets.defs.metadata import metadata_of, result_of
from wsi_assets.defs.partitions import Partitions
from wsi_assets.spreading import materialise_shards
from wsi_assets.store.outputs import Output
from wsi_assets.store.stages import Build, Stage, parse_key

GPU_POOL = "gpu"
_KINDS = {"substitutes": "pytorch", "inverted_index": "duckdb", "sense_embeddings": "numpy"}


def build_assets(home: Home, prefix: Sequence[str], gpu_pool: str) -> list[dg.AssetsDefinition]:
    partitions = Partitions(home)

    def asset_for(stage: Stage, upstream: list[Stage]) -> dg.AssetsDefinition:
        key = dg.AssetKey([*prefix, stage.name])
        pool = gpu_pool if stage is pipeline.SUBSTITUTES else None

        @dg.asset(
            key=key,
            description=stage.description,
            group_name="word_senses",
            partitions_def=partitions.of(stage),
            deps=[
                dg.AssetDep([*prefix, up.name], partition_mapping=partitions.between(up, stage))
                for up in upstream
            ],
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
            resource_defs={f"wsi_{key.to_python_identifier()}": this_process(pool)},
        )
        def asset(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
            with as_failure():
                return result_of(_materialise(context, home, stage), list(stage.checks))

        return asset

    stages = pipeline.STAGES
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        return [asset_for(stage, stages[:place][-1:]) for place, stage in enumerate(stages)]


def _materialise(context: dg.AssetExecutionContext, home: Home, stage: Stage) -> dict[str, Output]:
    outputs = {}
    for name, parsed in groupby(map(parse_key, context.partition_keys), itemgetter(0)):
        build, shards = Build(home, name), [shard for _, shard in parsed]
        if stage is pipeline.SOURCE_FILES:
            download_for(context, build)
        for shard, output in zip(shards, materialise_shards(build, stage, shards), strict=True):
            key = build.partition(stage, shard)
            context.add_asset_metadata(metadata_of(output), partition_key=key)
            outputs[key] = output
    return outputs
