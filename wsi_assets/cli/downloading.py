"""The download that opens `wsi run`, and the question before a large one."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from wsi_assets.sources.downloads.planning import Plan
    from wsi_assets.store.stages import Build

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Agree to a large download.")]
Offline = Annotated[bool, typer.Option("--offline", help="Keep to the files already downloaded.")]


def download(build: Build, yes: bool, offline: bool) -> None:
    if not build.settings.publisher:
        return
    if offline:
        from wsi_assets.sources.downloads.holding import downloaded_files

        downloaded_files(build)
    else:
        from wsi_assets.sources.downloads.updating import update_download

        update_download(build, lambda plan: yes or _ask(plan))


def _ask(plan: Plan) -> bool:
    watched = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    return watched and typer.confirm(f"Download {plan}?", err=True)
