"""The `sense_clusters` stage."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wsi_assets import progress
from wsi_assets.home import Home
from wsi_assets.index.stage import INVERTED_INDEX
from wsi_assets.parallel import in_threads
from wsi_assets.senses import ledger
from wsi_assets.store.outputs import Output, Report, fingerprint, total
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import annotation, calibration, prepared

_MOST_SENSES_PER_LEMMA = 12
_CHANGES_SHOWN = 8


def _inputs(build: Build, _: int) -> dict[str, Any]:
    """Senses also depend on the ids issued before them, so any change starts a new refresh."""
    settings = build.settings.only("method", "sample_size", "min_occurrences")
    wanted = {
        "index": build.require(INVERTED_INDEX).version,
        "recipe": fingerprint([{"version": 7}, annotation(build, 0), settings]),
        **build.settings.only("sample_size", "refresh_share"),
    }
    head = ledger.read_head(build.root)
    if head is None:
        return wanted | {"refresh": 0}
    if wanted.items() <= head.inputs.items() and Output.whole(build.root / head.key):
        return head.inputs
    return wanted | {"refresh": head.inputs["refresh"] + 1, "after": head.key}


def _induce(
    build: Build, inputs: dict[str, Any], head: ledger.Head | None, buckets: Sequence[int]
) -> Iterator[Output]:
    from wsi_assets.index.database import Index
    from wsi_assets.senses.anchors import word_hashes
    from wsi_assets.senses.buckets import Induction
    from wsi_assets.senses.methods import Inducer
    from wsi_assets.substitutes.vocabulary import substitute_names

    calibrated, hashes = calibration(build), word_hashes(substitute_names(prepared(build).folder))
    induce = Inducer.of(build.settings, calibrated.folder if calibrated else None)
    with Index(build.root, build.require(INVERTED_INDEX).folder) as index:
        yield from in_threads(
            Induction(build.root, index, induce, hashes, inputs, head).bucket, buckets
        )


def _induce_one(
    home: Home, name: str, inputs: dict[str, Any], head: ledger.Head | None, bucket: int
) -> Output:
    build = Build(home, name)
    if _inputs(build, 0) != inputs:  # Or senses would be filed under settings that made others.
        raise build.not_ready(SENSE_CLUSTERS)
    (output,) = _induce(build, inputs, head, [bucket])
    return output


def _write(build: Build, _: int, folder: Path) -> Report:
    from wsi_assets.store.tables import BUCKETS

    inputs, head = _inputs(build, 0), ledger.read_head(build.root)
    if build.workers:
        calls = [(build.home, build.name, inputs, head, bucket) for bucket in range(BUCKETS)]
        induced = build.workers(_induce_one, calls)
    else:
        induced = _induce(build, inputs, head, range(BUCKETS))
    buckets = []
    with progress.bar("sense_clusters", BUCKETS, "buckets") as advance:
        for bucket in induced:
            buckets.append(bucket)
            advance(1)

    counts = total(bucket.manifest.counts for bucket in buckets)
    mean = counts.pop("senses_of_lemmas_judged") / max(1, counts["lemmas_judged"])
    stamps = total(bucket.manifest.details["shards"] for bucket in buckets)
    changed, notes = _gather_changes(buckets, folder)
    if any(bucket.manifest.details["recovered"] for bucket in buckets):
        notes.append(
            f"Part of {build.root / ledger.FOLDER} was lost or damaged. Its ids were taken from the"
            " last senses, and matched by their representatives alone."
        )
    if changed:
        notes.append(f"All the changes are in {build.root / ledger.FOLDER / 'changes'}")
    return Report(
        counts=counts | changed,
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
        notes=notes,
        preview=_preview(buckets, prepared(build)),
        details={
            "method": build.settings.method,
            "senses_per_lemma_judged": round(mean, 2),
            "shards": [fingerprint(stamps.get(str(n), 0)) for n in range(build.settings.shards)],
        },
        parts=[bucket.key for bucket in buckets],
        version=fingerprint([bucket.version for bucket in buckets]),
    )


def _gather_changes(buckets: list[Output], folder: Path) -> tuple[dict[str, int], list[str]]:
    """Write the changes, largest first. Returns their counts, and a line about each kind."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from wsi_assets.store.tables import read_table, write_table

    changes = pa.concat_tables(read_table(bucket / ledger.CHANGES) for bucket in buckets)
    changes = changes.sort_by([("occurrences", "descending"), ("lemma", "ascending")])
    write_table(folder / ledger.CHANGES, changes)
    counts, notes = {}, []
    for kind, link in {"appeared": "", "split": "from", "merged": "into", "went": ""}.items():
        if rows := changes.filter(pc.equal(changes["change"], kind)):
            shown = [
                f"{row['lemma']}@{row['sense']}" + (link and f" {link} @{row['other']}")
                for row in rows[:_CHANGES_SHOWN].to_pylist()
            ]
            counts[f"senses_{kind}"] = len(rows)
            notes.append(f"{kind}: {', '.join(shown)}{', …' * (len(rows) > len(shown))}")
    return counts, notes


def _preview(buckets: list[Output], lexicon: Output) -> list[dict[str, Any]]:
    from wsi_assets.senses.inventory import Inventory
    from wsi_assets.substitutes.vocabulary import substitute_names

    names = substitute_names(lexicon.folder)
    inventory = Inventory([bucket.folder for bucket in buckets])
    lemmas = [lemma for b in buckets if (lemma := b.manifest.details.get("clearest_split"))]
    return [
        {"sense": f"{lemma}@{sense}", "representatives": ", ".join(names[n] for n in ids[:8])}
        for lemma in lemmas[:4]
        for sense, ids in inventory.representatives(lemma).items()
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
    finish=lambda build, output: ledger.advance(build.root, output),
)
