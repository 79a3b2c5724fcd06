"""The `evaluation` asset: a partition for each benchmark set, with its scores over time."""

from collections.abc import Sequence
from pathlib import Path

import dagster as dg
from pydantic import Field

from wsi_assets.config import Home, checked_settings
from wsi_assets.defs.failures import as_failure
from wsi_assets.defs.instance import open_instance
from wsi_assets.defs.runner import execute, job_of
from wsi_assets.evaluation.names import SETS
from wsi_assets.store.atomic import read_json


class EvaluationConfig(dg.Config):
    data: str = Field(description="The set's folder, or one that holds it under its name.")
    corpus: str | None = Field(None, description="Start from this corpus's settings.")
    model: str | None = None
    method: str | None = None


def evaluation_asset(home: Home, prefix: Sequence[str]) -> dg.AssetsDefinition:
    @dg.asset(
        key=[*prefix, "evaluation"],
        group_name="benchmarks",
        partitions_def=dg.StaticPartitionsDefinition(SETS),
        code_version="1",
    )
    def evaluation(
        context: dg.AssetExecutionContext, config: EvaluationConfig
    ) -> dg.MaterializeResult:
        """A model and method's scores on a benchmark set."""
        from wsi_assets.evaluation.runs import RESULT, evaluate

        with as_failure():
            table = home.settings(config.corpus).model_dump() if config.corpus else {}
            if config.model:
                table |= {"model": config.model, "revision": None}
            if config.method:
                table["method"] = config.method
            settings = checked_settings("evaluation", table)
            folder = evaluate(home, context.partition_key, home.locate(config.data), settings)
        result = read_json(folder / RESULT)
        return dg.MaterializeResult(
            data_version=dg.DataVersion(folder.name),
            metadata={**result.pop("scores"), **result, "path": dg.MetadataValue.path(folder)},
        )

    return evaluation


def run_evaluation(home: Home, name: str, config: EvaluationConfig) -> Path:
    """Materialise one set in this process, and return the folder of its result."""
    asset = evaluation_asset(home, [])
    with open_instance(home) as instance:
        result = execute(job_of([asset], asset), instance, name, {"evaluation": config})
    return Path(str(result.asset_materializations_for_node("evaluation")[0].metadata["path"].value))
