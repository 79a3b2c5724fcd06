"""Bringing a corpus's downloaded files up to date with the server."""

import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from multiprocessing.pool import ThreadPool

from wsi_assets import progress
from wsi_assets.errors import SettingsError, SourceError
from wsi_assets.sources.downloads.holding import (
    Holding,
    downloads_folder,
    failure_file,
    read_holding,
    seal,
    series_of,
    write_holding,
)
from wsi_assets.sources.downloads.planning import Plan, connect, in_units, make_plan
from wsi_assets.sources.downloads.server import CONNECTIONS, Server, Tell
from wsi_assets.sources.downloads.transfer import fetch
from wsi_assets.store.atomic import remove, write_json
from wsi_assets.store.locks import locked
from wsi_assets.store.stages import Build

Agree = Callable[[Plan], bool]

# The parsed text is stored next, and a disk filled to the brim would stop that.
_ROOM_PER_BYTE = 1.5


def update_download(build: Build, agree: Agree, tell: Tell = progress.say) -> None:
    """Fetch what is new, then make it the corpus. `agree` is asked before a large download."""
    if not build.settings.publisher:
        return
    with _one_at_a_time(build, tell), closing(connect(build, tell)) as server:
        try:
            plan = make_plan(build, server)
            if plan.files:
                _ask_if_large(build, plan, agree)
                _make_room(build, plan)
                tell(f"Downloading {plan}.")
                _fetch_all(server, plan)
            _adopt(build, plan)
        except SourceError as error:
            message = str(error)
            if read_holding(build):
                message += f" To go on with the files you have: wsi run {build.name} --offline"
            write_json(failure_file(build), message)
            raise SourceError(message) from error
        failure_file(build).unlink(missing_ok=True)


def _one_at_a_time(build: Build, tell: Tell) -> AbstractContextManager[None]:
    """For the whole home, since a publisher counts the connections of all its corpora."""
    path = build.home.data / f".download-{build.settings.publisher}.lock"
    return locked(path, lambda: tell("Waiting for another download to finish."))


def _ask_if_large(build: Build, plan: Plan, agree: Agree) -> None:
    large = plan.bytes > build.settings.ask_above_gb * 1e9 or not plan.is_measured
    if not large or agree(plan):
        return
    name = build.name
    ways = [f"To go ahead: wsi run {name} --yes (or raise ask_above_gb in wsi.toml)"]
    if read_holding(build):
        ways.append(f"To keep to the files you have: wsi run {name} --offline")
    else:
        ways.append(f"To take a part: wsi add {name} --first-files 1")
        ways.append(f"To use files of your own: wsi add {name} PATH")
    refusal = f'Corpus "{name}" would download {plan}. Nothing was fetched.'
    raise SettingsError("\n  ".join([refusal, *ways]))


def _make_room(build: Build, plan: Plan) -> None:
    held = read_holding(build)
    _remove_releases(build, but={plan.release.name, held.release if held else ""})
    plan.folder.mkdir(parents=True, exist_ok=True)
    free, needed = shutil.disk_usage(plan.folder).free, plan.bytes * _ROOM_PER_BYTE
    if free < needed:
        raise SourceError(
            f"{plan.folder} has {in_units(free)} free, and {plan} need {in_units(needed)} with"
            f" their parsed text. Make room, or take a part: wsi add {build.name} --first-files 1."
        )


def _fetch_all(server: Server, plan: Plan) -> None:
    # Unlike an executor, this pool does not make Ctrl-C wait for a stalled connection.
    with progress.bar("download", plan.bytes, "bytes") as advance, ThreadPool(CONNECTIONS) as pool:
        fetched = pool.imap_unordered(
            lambda file: fetch(server, file, plan.folder / file.name, advance), plan.files
        )
        list(fetched)


def _adopt(build: Build, plan: Plan) -> None:
    release = plan.release
    seals = {file.name: seal(plan.folder / file.name, file.edition) for file in release.files}
    held = Holding(series_of(build), build.settings.first_files, release.name, release.date, seals)
    if held != read_holding(build):
        write_holding(build, held)
    _remove_releases(build, but={release.name})
    for path in plan.folder.iterdir():
        if path.name not in seals:
            remove(path)


def _remove_releases(build: Build, but: set[str]) -> None:
    for folder in downloads_folder(build).glob("*"):
        if folder.is_dir() and folder.name not in but:
            remove(folder)
