"""The entry point: the list of commands, and how errors reach the user."""

import atexit
import gc
import os
import signal
import sys
import threading

import typer

from wsi_assets.cli import (
    adding,
    asking,
    comparing,
    editing,
    measuring,
    running,
    serving,
    status,
    tagging,
    vectors,
    working,
)
from wsi_assets.cli.terminal import note
from wsi_assets.errors import WsiError

app = typer.Typer(
    help="Word sense induction for whole corpora. Works in $WSI_HOME, else the current folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    adding.add,
    running.run,
    running.ui,
    running.demo,
    status.status,
    asking.senses,
    asking.search,
    asking.export,
    tagging.tag,
    vectors.neighbours,
    vectors.expand,
    comparing.compare,
    editing.edit,
    serving.serve,
    measuring.score,
    working.worker,
):
    app.command()(command)
app.command("eval")(measuring.evaluate)


def _run() -> None:
    try:
        app()
    except Exception as error:
        from wsi_assets.home import Home
        from wsi_assets.store.damage import refuse_if_disk_is_full

        if not isinstance(error, WsiError):  # Dagster's history is on that disk too.
            refuse_if_disk_is_full(error, Home.at().data)
        raise


def _interrupt_again(lost: sys.UnraisableHookArgs) -> None:
    """Python drops an exception that is raised in a finaliser, which would undo a Ctrl-C."""
    if lost.exc_type.__name__ in ("KeyboardInterrupt", "DagsterExecutionInterruptedError"):
        again = threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT])
        again.daemon = True
        again.start()
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # torch, transformers and Dagster make millions of lasting objects. Searching those for garbage,
    # as they load and again on the way out, would take a quarter of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    sys.unraisablehook = _interrupt_again
    try:
        _run()
    except (WsiError, OSError) as error:
        for line in f"error: {error}".split("\n"):
            note(line)
        sys.exit(1)
