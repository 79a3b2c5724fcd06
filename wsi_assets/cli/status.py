"""`wsi status`."""

from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from wsi_assets.cli.editing import described
from wsi_assets.cli.terminal import AsJson, bold, listed, plain, print_json
from wsi_assets.errors import NotReadyError

if TYPE_CHECKING:
    from wsi_assets.pipeline import State
    from wsi_assets.store.stages import Build


def status(
    name: Annotated[str | None, typer.Argument(help="A corpus; all if left out.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what is current, stale or failed, and what was dropped."""
    from wsi_assets.home import Home
    from wsi_assets.store.stages import Build

    home = Home.at()
    builds = [Build(home, each) for each in ([name] if name else home.names())]
    if as_json:
        print_json({build.name: list(map(asdict, _states(build))) for build in builds})
        return
    for build in builds:
        typer.echo(f"{bold(build.name)}  {build.settings.model}, method {build.settings.method}")
        states = _states(build)
        if name is None and all(state.state == "missing" for state in states):
            has_source = build.settings.source or build.settings.publisher
            typer.echo("  not run yet" if has_source else "  no source files yet")
            continue
        for state in states:
            share = f"{state.current}/{state.partitions}"
            typer.echo(f"  {state.asset:<17}{state.state:<8}{share:>9}  {listed(state.counts)}")
            if state.dropped:
                typer.echo(f"{'':38}dropped: {listed(state.dropped)}")
            for problem in state.problems[:3]:
                typer.echo(f"    ! {plain(problem)}")
            for line in state.notes:
                typer.echo(f"    {plain(line)}")


def _states(build: Build) -> list[State]:
    """With notes: why the first stale asset is so, and each edit that no longer applies."""
    from wsi_assets import pipeline
    from wsi_assets.cli.staleness import why_stale
    from wsi_assets.senses.edits import read_edits
    from wsi_assets.store.snapshots import read_snapshot

    states, published = pipeline.states(build), read_snapshot(build.root)
    for stage, state in zip(pipeline.STAGES, states, strict=True):
        if state.current < state.partitions:
            if published and state.state == "stale" and not state.problems:
                state.notes.insert(0, f"Stale: {why_stale(build, stage, published)}.")
            break
    if read_edits(build.root):
        from wsi_assets.query.editing import history
        from wsi_assets.query.result import Result

        with suppress(NotReadyError):  # The states say so.
            lapsed = [edit for edit in history(Result(build.home, build.name)) if edit["problem"]]
            states[pipeline.STAGES.index(pipeline.SENSE_CLUSTERS)].notes.extend(
                map(described, lapsed)
            )
    return states
