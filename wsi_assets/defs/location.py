"""The code location that `workspace.yaml` and `wsi ui` load."""

import dagster as dg

from wsi_assets.defs import build_definitions

# A run is one step, so a second process for that step would only double the start-up time.
defs = dg.Definitions.merge(build_definitions(), dg.Definitions(executor=dg.in_process_executor))
