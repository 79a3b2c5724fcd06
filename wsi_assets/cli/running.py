"""`wsi run`, `ui` and `demo`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wsi_assets.cli.downloading import Offline, Yes, download
from wsi_assets.cli.estimating import dry_run
from wsi_assets.cli.terminal import AsJson, Name, counted, listed, note, print_json

if TYPE_CHECKING:
    from wsi_assets.store.stages import Build, Stage

_ADVICE_FOR_DEVELOPERS = "ignore:Function `dev_command` is superseded"
_DEMO_WORDS = ("state", "right", "star", "spring", "cell")


def run(
    name: Name,
    until: Annotated[str | None, typer.Option(metavar="ASSET", help="Stop after it.")] = None,
    dry: Annotated[bool, typer.Option("--dry-run", help="Estimate its time and disk.")] = False,
    yes: Yes = False,
    offline: Offline = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Check every stored byte first.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Materialise whatever is out of date."""
    if dry:
        return dry_run(name, until, offline, as_json)
    try:
        summary = _run(name, until, yes, offline, verify)
    except KeyboardInterrupt:
        note(f"Stopped. Finished shards are kept; to go on, run: wsi run {name}")
        raise
    if as_json:
        print_json(summary)
    else:
        typer.echo(
            f"{name}: {counted(summary['documents'], 'documents')};"
            f" {counted(summary['passages_annotated'], 'passages')} annotated,"
            f" {summary['passages_reused']:,} reused;"
            f" {sum(summary['seconds'].values()):.1f} s"
        )


def _run(
    name: str, until: str | None, yes: bool = False, offline: bool = False, verify: bool = False
) -> dict[str, Any]:
    from wsi_assets import pipeline
    from wsi_assets.home import Home
    from wsi_assets.store.damage import discard_damaged
    from wsi_assets.store.snapshots import clean
    from wsi_assets.store.stages import Build

    build, stages = Build(Home.at(), name), pipeline.stages_until(until)
    for key in discard_damaged(build.root) if verify else ():
        note(f"{key} was damaged, and will be made again.")
    download(build, yes, offline)
    if pipeline.is_published(build):
        clean(build.root)
        note("Everything is current.")
        return _summary(build, stages, 0, {stage.name: 0.0 for stage in stages})

    from wsi_assets.defs.runner import run_stages

    annotated, seconds = 0, {}
    with build.exclusively(on_wait=lambda: note(f'Waiting for another run of "{name}".')):
        for stage, made, taken in run_stages(build, stages, build.home.wiring()):
            annotated += _report(build, stage, made, taken).get("passages_annotated", 0)
            seconds[stage.name] = round(taken, 3)
        if stages[-1] is pipeline.TAGGED_CORPUS:
            pipeline.publish_result(build)
    return _summary(build, stages, annotated, seconds)


def _report(build: Build, stage: Stage, made: list[int], seconds: float) -> dict[str, int]:
    """Say what a stage has made, and return its counts."""
    from wsi_assets.pipeline import failed_checks
    from wsi_assets.store.outputs import total

    # Vectors are out of date at once if senses were merged while they trained.
    outputs = {shard: output for shard in made if (output := build.find(stage, shard))}
    counts = total(output.manifest.counts for output in outputs.values())
    note(f"{stage.name:<17}{f'{seconds:6.1f} s  {listed(counts)}' if made else 'current'}")
    for problem in failed_checks(build, stage, outputs)[:3]:
        note(f"  ! {problem}")
    for line in (line for output in outputs.values() for line in output.manifest.notes):
        note(f"  {line}")
    return counts


def _summary(
    build: Build, stages: list[Stage], annotated: int, seconds: dict[str, float]
) -> dict[str, Any]:
    from wsi_assets.pipeline import CORPUS, SUBSTITUTES
    from wsi_assets.store.outputs import total

    texts = build.require_all(CORPUS) if CORPUS in stages else []
    sizes = total(output.manifest.counts for output in texts)
    passages = sizes["passages"] if SUBSTITUTES in stages else 0
    return {
        "documents": sizes.get("documents", 0),
        "passages_annotated": annotated,
        "passages_reused": passages - annotated,
        "seconds": seconds,
    }


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000) -> None:
    """Start the Dagster UI on this home."""
    from wsi_assets.defs.instance import dagster_home, open_instance
    from wsi_assets.explorer.ports import HOST, listen
    from wsi_assets.home import Home

    listen(port).close()  # Dagster would start its daemons, and go on without its pages.
    home = Home.at()
    home.wiring()
    open_instance(home).dispose()
    command = [sys.executable, "-W", _ADVICE_FOR_DEVELOPERS, "-m", "dagster", "dev"]
    command += ["-m", "wsi_assets.defs.location"]
    command += ["--host", HOST, "--port", str(port)]
    places = {"WSI_HOME": str(home.path), "DAGSTER_HOME": str(dagster_home(home))}
    os.execve(sys.executable, command, os.environ | places)


def demo() -> None:
    """Run the built-in demo corpus, and show the senses of a few words."""
    from wsi_assets import open_corpus
    from wsi_assets.cli.asking import print_senses

    _run("demo", None)
    corpus = open_corpus("demo")
    for word in _DEMO_WORDS:
        typer.echo()
        print_senses(corpus.senses(word), examples=1)
    word = _DEMO_WORDS[0]
    typer.echo(
        "\nTry next (after make demo, first run: source .venv/bin/activate)\n"
        f"  wsi senses demo {word}\n"
        f"  wsi search demo {word}@1\n"
        f"  wsi neighbours demo {word}@1\n"
        "  wsi ui\n"
        "  wsi add mine PATH && wsi run mine"
    )
