"""Why a published result is out of date, told from its pointer and manifests."""

from collections.abc import Iterator
from itertools import chain

from wsi_assets import pipeline
from wsi_assets.sources.listing import latest_key
from wsi_assets.store.outputs import Output
from wsi_assets.store.snapshots import Snapshot
from wsi_assets.store.stages import Build, Stage


def why_stale(build: Build, first: Stage, published: Snapshot) -> str:
    """`first` is the first stage that is not current."""
    otherwise = ", or ".join(filter(None, [first.also_stale_if, "another release made it"]))
    return "; ".join(_causes(build, first, published)) or otherwise


def _causes(build: Build, first: Stage, published: Snapshot) -> Iterator[str]:
    outputs = {key: Output.at(build.root / key) for key in chain(*published.outputs.values())}
    if lost := [key.partition("/")[0] for key, output in outputs.items() if not output]:
        yield f"part of {lost[0]} is damaged or gone"
    settings = build.settings.model_dump()
    if changed := [name for name in settings if settings[name] != published.settings.get(name)]:
        yield f"the settings have changed ({', '.join(changed)})"
    if first is pipeline.SOURCE_FILES:
        listing = outputs[published.outputs[first.name][0]]
        if listing and listing.manifest.inputs["files"] != first.inputs(build, 0)["files"]:
            yield "the source files, or their readers, have changed"
    earlier = pipeline.STAGES[1 : pipeline.STAGES.index(first)]
    made = {latest_key(build), *(o.key for stage in earlier for o in build.require_all(stage))}
    if first.name not in published.outputs or made - outputs.keys():
        yield "the last run stopped early"
