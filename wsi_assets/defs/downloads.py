"""The download that opens `source_files` when Dagster itself materialises it."""

import dagster as dg

from wsi_assets.defs.instance import OWN_RUN_TAG
from wsi_assets.sources.downloads.updating import update_download
from wsi_assets.store.stages import Build


def download_for(context: dg.AssetExecutionContext, build: Build) -> None:
    """`wsi run` and refreshes have seen to this before their first step."""
    if OWN_RUN_TAG not in context.run.tags:
        update_download(build, agree=lambda _: False, tell=context.log.info)
