"""The `sense_clusters` stage."""

from pathlib import Path
from typing import Any

from wsi_assets import progress
from wsi_assets.index.stage import INVERTED_INDEX
from wsi_assets.parallel import in_processes
from wsi_assets.store.outputs import Output, Report, fingerprint, total
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import calibration, prepared

_MOST_SENSES_PER_LEMMA = 12


def _inputs(build: Build, _: int) -> dict[str, Any]:
    settings = build.settings.only("method", "sample_size", "min_occurrences")
    return {"version": 1, "index": build.require(INVERTED_INDEX).version, **settings}


def _write(build: Build, _: int, folder: Path) -> Report:
    from wsi_assets.senses.buckets import induce_bucket
    from wsi_assets.senses.methods import Inducer
    from wsi_assets.store.tables import BUCKETS

    index, inputs = build.require(INVERTED_INDEX), _inputs(build, 0)
    calibrated = calibration(build)
    induce = Inducer.of(build.settings, calibrated.folder if calibrated else None)
    calls = [(build.root, index.folder, each, induce, inputs) for each in range(BUCKETS)]
    large = index.manifest.counts["occurrences"] > 100_000
    buckets = []
    with progress.bar("sense_clusters", BUCKETS, "buckets") as advance:
        for bucket in in_processes(induce_bucket, calls, worthwhile=large):
            buckets.append(bucket)
            advance(1)

    counts = total(bucket.manifest.counts for bucket in buckets)
    mean = counts.pop("senses_of_lemmas_judged") / max(1, counts["lemmas_judged"])
    return Report(
        counts=counts,
        checks={
            "senses_per_lemma_is_plausible": (
                1 < mean <= _MOST_SENSES_PER_LEMMA,
                f"the {counts['lemmas_judged']:,} lemmas frequent enough to judge average"
                f" {mean:.2f} senses"
                if mean
                else f"no lemma occurs {build.settings.min_occurrences} times, so each has one"
                " sense. Add more text",
            )
        },
        preview=_preview(build, buckets),
        details={"method": build.settings.method, "senses_per_lemma_judged": round(mean, 2)},
        parts=[bucket.key for bucket in buckets],
        version=fingerprint([bucket.version for bucket in buckets]),
    )


def _preview(build: Build, buckets: list[Output]) -> list[dict[str, Any]]:
    from wsi_assets.senses.inventory import Inventory
    from wsi_assets.substitutes.vocabulary import Vocabulary

    names = Vocabulary.load(prepared(build) / "vocabulary.parquet").lemmas
    inventory = Inventory([bucket.folder for bucket in buckets])
    lemmas = [lemma for b in buckets if (lemma := b.manifest.details.get("clearest_split"))]
    return [
        {
            "sense": f"{lemma}@{number}",
            "representatives": ", ".join(names[each] for each in sense.representatives[:8]),
        }
        for lemma in lemmas[:4]
        for number, sense in enumerate(inventory.senses(lemma))
    ]


SENSE_CLUSTERS = Stage(
    name="sense_clusters",
    description="Each lemma's senses, induced from a sample of its occurrences.",
    sharded=False,
    inputs=_inputs,
    write=_write,
    checks={
        "senses_per_lemma_is_plausible": (
            f"Frequent lemmas average more than 1 sense and at most {_MOST_SENSES_PER_LEMMA}."
        )
    },
)
