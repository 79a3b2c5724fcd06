"""The definitions and the command line, with shards that take `$WSI_BENCH_WAIT` seconds each."""

import os
import time

from wsi_assets.cli.app import main
from wsi_assets.defs.location import defs  # noqa: F401
from wsi_assets.substitutes import shards

annotate_shard = shards.annotate_shard


def waiting(*arguments):
    preparation = arguments[2]
    preparation.annotator()  # Loading the model is no part of the shard.
    started = time.perf_counter()
    report = annotate_shard(*arguments)
    time.sleep(max(0, float(os.environ["WSI_BENCH_WAIT"]) - (time.perf_counter() - started)))
    return report


shards.annotate_shard = waiting

if __name__ == "__main__":
    main()
