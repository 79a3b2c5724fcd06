"""Materialising many shards of one stage at once: over the cores, or over the GPUs."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from wsi_assets import pipeline, progress
from wsi_assets.config import Home
from wsi_assets.parallel import cores, in_environments, in_processes, in_threads
from wsi_assets.sources.listing import latest_listing
from wsi_assets.store.outputs import Output
from wsi_assets.store.stages import Build, Stage

_BYTES_WORTH_PROCESSES = 8_000_000


def materialise_shards(build: Build, stage: Stage, shards: Sequence[int]) -> Iterator[Output]:
    """Yield each shard's output, in order."""
    missing = [shard for shard in shards if not build.find(stage, shard)]
    unit, measure = stage.size or ("shards", lambda *_: 1)
    sizes = {shard: measure(build, shard) for shard in missing} if stage.sharded else {}
    with progress.bar(stage.name, sum(sizes.values()), unit) if sizes else nullcontext() as advance:
        elsewhere = _in_other_processes(build, stage, missing) if len(missing) > 1 else None
        made = elsewhere or _here(build, stage, missing)
        for shard in shards:
            if shard not in missing:
                yield pipeline.materialise(build, stage, shard)
                continue
            yield next(made)
            if advance and (elsewhere or not stage.size):
                advance(sizes[shard])


def _here(build: Build, stage: Stage, shards: list[int]) -> Iterator[Output]:
    def one(shard: int) -> Output:
        return pipeline.materialise(build, stage, shard)

    return in_threads(one, shards) if stage is pipeline.TAGGED_CORPUS else map(one, shards)


def _in_other_processes(build: Build, stage: Stage, shards: list[int]) -> Iterator[Output] | None:
    calls = [(build.home, build.name, stage.name, shard) for shard in shards]
    if stage is pipeline.CORPUS:
        large = latest_listing(build).manifest.counts["bytes"] > _BYTES_WORTH_PROCESSES
        return in_processes(_quietly, calls) if large and cores() > 1 else None
    if stage is pipeline.SUBSTITUTES:
        from wsi_assets.substitutes.hardware import workers

        if len(devices := workers()[: len(shards)]) > 1:
            build.prepare(stage, shards[0])
            threads = str(max(1, cores() // len(devices)))
            shares = {"OMP_NUM_THREADS": threads, "RAYON_NUM_THREADS": threads}
            return in_environments(_quietly, calls, [shares | {"WSI_DEVICE": d} for d in devices])
    return None


def _quietly(home: Home, name: str, stage: str, shard: int) -> Output:
    with progress.hidden():
        return pipeline.materialise(Build(home, name), pipeline.stages_until(stage)[-1], shard)
