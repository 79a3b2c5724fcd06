"""The download that opens `source_files` when Dagster itself materialises it."""

import dagster as dg

from wsi_assets.defs.instance import process_tags
from wsi_assets.sources.downloads.updating import update_download
from wsi_assets.store.stages import Build


def download_for(context: dg.AssetExecutionContext, build: Build) -> None:
    """A run with process tags is a step of `wsi run` or a refresh, which has seen to this."""
    if not process_tags().keys() <= context.run.tags.keys():
        update_download(build, agree=lambda _: False, tell=context.log.info)
