"""The seven assets. Each one calls its stage."""

from collections.abc import Sequence

import dagster as dg

from wsi_assets import pipeline
from wsi_assets.config import Home
from wsi_assets.defs.downloads import download_for
from wsi_assets.defs.failures import as_failure
from wsi_assets.defs.metadata import as_result
from wsi_assets.defs.partitions import Partitions
from wsi_assets.store.stages import Build, Stage, parse_key

GPU_POOL = "gpu"
_KINDS = {"substitutes": "pytorch", "inverted_index": "duckdb", "sense_embeddings": "numpy"}


def build_assets(home: Home, prefix: Sequence[str], gpu_pool: str) -> list[dg.AssetsDefinition]:
    partitions = Partitions(home)

    def asset_for(stage: Stage, upstream: list[Stage]) -> dg.AssetsDefinition:
        key = dg.AssetKey([*prefix, stage.name])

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
            pool=gpu_pool if stage is pipeline.SUBSTITUTES else None,
        )
        def asset(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
            name, shard = parse_key(context.partition_key)
            with as_failure():
                if stage is pipeline.SOURCE_FILES:
                    download_for(context, Build(home, name))
                return as_result(pipeline.materialise(Build(home, name), stage, shard))

        return asset

    stages = pipeline.STAGES
    return [asset_for(stage, stages[:place][-1:]) for place, stage in enumerate(stages)]
