"""The Dagster definitions of a home."""

from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from wsi_assets.config import Home
from wsi_assets.defs.assets import GPU_POOL, build_assets
from wsi_assets.defs.automation import build_schedules, build_sensors
from wsi_assets.defs.evaluations import evaluation_asset, evaluation_job
from wsi_assets.defs.refreshes import refresh_job


def build_definitions(
    home: str | Path | None = None,
    key_prefix: str | Sequence[str] = (),
    gpu_pool: str = GPU_POOL,
) -> dg.Definitions:
    """The assets of every corpus in `home`, ready to load or to merge into other definitions."""
    prefix = [key_prefix] if isinstance(key_prefix, str) else key_prefix
    place = Home.at(home)
    refresh = refresh_job(place, prefix, gpu_pool)
    return dg.Definitions(
        assets=[*build_assets(place, prefix, gpu_pool), evaluation_asset(prefix)],
        jobs=[evaluation_job(place, prefix), refresh],
        schedules=build_schedules(place, refresh),
        sensors=build_sensors(place, refresh),
    )
