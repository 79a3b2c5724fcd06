"""The Dagster instance that holds a home's history."""

import os
import time
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef

from wsi_assets import progress
from wsi_assets.config import Home
from wsi_assets.store.atomic import draft_of
from wsi_assets.store.processes import has_died, process_mark

OWN_RUN_TAG = "wsi/own_run"
"""On the runs that `wsi run` and refreshes make."""
_PROCESS_TAG = "wsi/process"
_SETTINGS = """\
concurrency:
  pools: {default_limit: 1, granularity: op}
  runs: {max_concurrent_runs: 4}
run_monitoring: {enabled: true, free_slots_after_run_end_seconds: 10}
telemetry: {enabled: false}
"""


def dagster_home(home: Home) -> Path:
    """`$DAGSTER_HOME`, else a folder of the home's own, set up on first use."""
    if theirs := os.environ.get("DAGSTER_HOME"):
        return Path(theirs).expanduser()
    settings = home.data / "_dagster" / "dagster.yaml"
    if not settings.exists():
        with draft_of(settings) as draft:
            draft.write_text(_SETTINGS)
    return settings.parent


def open_instance(home: Home) -> dg.DagsterInstance:
    # Output belongs on the user's terminal. Capturing it takes two more processes for every step.
    uncaptured = {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    }
    place = InstanceRef.from_dir(str(dagster_home(home)), overrides={"compute_logs": uncaptured})
    instance = dg.DagsterInstance.from_ref(place)
    close_dead_runs(instance)
    return instance


def process_tags() -> dict[str, str]:
    """Tags by which a later run can tell that this process has died."""
    return {_PROCESS_TAG: process_mark()}


def this_process(pool: str | None) -> dg.ResourceDefinition:
    """Starts before a step asks for its slot, so that runs from the UI also recover from a kill."""

    @dg.resource
    def marked(context: dg.InitResourceContext) -> None:
        if context.instance and context.run:
            context.instance.add_run_tags(context.run.run_id, process_tags())
            close_dead_runs(context.instance)
            if pool and _is_full(context.instance, pool, context.run.run_id):
                progress.say(f'Waiting for another run to leave the pool "{pool}".')
            # Dagster's own wait keeps a core busy, and goes on for ever if the holder is killed.
            while pool and _is_full(context.instance, pool, context.run.run_id):
                time.sleep(1)
                close_dead_runs(context.instance)

    return marked


def _is_full(instance: dg.DagsterInstance, pool: str, run_id: str) -> bool:
    if not instance.event_log_storage.supports_global_concurrency_limits:
        return False
    slots = instance.event_log_storage.get_concurrency_info(pool)
    return 0 < slots.slot_count <= slots.active_slot_count and run_id not in slots.active_run_ids


def close_dead_runs(instance: dg.DagsterInstance) -> None:
    """A killed run never gives its pool slot back, and the next one would wait for ever."""
    going = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
    for record in instance.get_run_records(dg.RunsFilter(statuses=going)):
        run = record.dagster_run
        # A queued run gets its process long after it was created.
        marked_at = record.start_time or record.create_timestamp.timestamp()
        if has_died(run.tags.get(_PROCESS_TAG, ""), marked_at):
            instance.event_log_storage.free_concurrency_slots_for_run(run.run_id)
            instance.report_run_failed(run, "The process of this run has ended.")
