"""The `inverted_index` stage."""

from pathlib import Path
from typing import Any

from wsi_assets.errors import SourceError
from wsi_assets.sources.sharding import CORPUS
from wsi_assets.store.outputs import Report, fingerprint
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import SUBSTITUTES, prepared


def _inputs(build: Build, _: int) -> dict[str, Any]:
    # The views hold absolute paths, so a home that has moved is indexed again.
    outputs = [*build.require_all(CORPUS), *build.require_all(SUBSTITUTES), prepared(build)]
    return {"version": 1, "files": fingerprint([(str(o.folder), o.version) for o in outputs])}


def _write(build: Build, _: int, folder: Path) -> Report:
    from wsi_assets.index.database import FILE, Index, create_index

    shards = build.require_all(SUBSTITUTES)
    expected = sum(shard.manifest.counts["occurrences"] for shard in shards)
    if not expected:
        raise SourceError(
            f'Corpus "{build.name}" has no content words, only numbers, signs and function words.'
            " For a table, check --text-column."
        )
    create_index(folder / FILE, build.require_all(CORPUS), shards, prepared(build))
    with Index(build.root, folder) as index:
        lemmas, occurrences = index.sql("SELECT count(*), sum(occurrences) FROM lemmas")[0]
        commonest = index.sql("SELECT lemma, occurrences FROM lemmas ORDER BY 2 DESC, 1 LIMIT 10")
    return Report(
        counts={"occurrences": occurrences, "lemmas": lemmas},
        checks={
            "every_occurrence_is_indexed": (
                occurrences == expected,
                f"{occurrences:,} of {expected:,} occurrences are indexed",
            )
        },
        preview=[{"lemma": lemma, "occurrences": count} for lemma, count in commonest],
        version=fingerprint([(shard.key, shard.version) for shard in shards]),
    )


INVERTED_INDEX = Stage(
    name="inverted_index",
    description="A DuckDB index from each lemma to the rows that hold its occurrences.",
    sharded=False,
    inputs=_inputs,
    write=_write,
    checks={"every_occurrence_is_indexed": "The index's counts add up to the shards'."},
    also_stale_if="the home has moved",
)
