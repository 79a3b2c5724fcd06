"""The `sense_embeddings` stage."""

from pathlib import Path
from typing import Any

from wsi_assets.embeddings.recipe import recipe
from wsi_assets.senses.edits import merges
from wsi_assets.senses.stage import SENSE_CLUSTERS
from wsi_assets.sources.sharding import CORPUS
from wsi_assets.store.outputs import Output, Report, fingerprint
from wsi_assets.store.snapshots import read_snapshot
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import SUBSTITUTES, prepared
from wsi_assets.tagging.stage import TAGGED_CORPUS


def _inputs(build: Build, _: int) -> dict[str, Any]:
    text = [output.key for output in build.require_all(SUBSTITUTES)]
    tags = [output.version for output in build.require_all(TAGGED_CORPUS)]
    senses = build.require(SENSE_CLUSTERS).manifest.inputs["recipe"]
    return {
        "recipe": fingerprint([recipe(build.settings), senses, *_merges(build).items()]),
        "tagged_text": fingerprint([text, tags]),
        "retrain_share": build.settings.retrain_share,
    }


def _merges(build: Build) -> dict[str, dict[int, int]]:
    return dict(sorted(merges(build.root, build.require(SENSE_CLUSTERS).parts).items()))


def _write(build: Build, _: int, folder: Path) -> Report:
    merged = _merges(build)  # First, so as to be those that named the output.

    import numpy as np

    from wsi_assets.embeddings import ageing
    from wsi_assets.embeddings.training import train
    from wsi_assets.tagging.text import TaggedShard

    outputs = zip(*map(build.require_all, (CORPUS, SUBSTITUTES, TAGGED_CORPUS)), strict=True)
    shards = [TaggedShard(a.folder, b.folder, c.folder, merged) for a, b, c in outputs]
    text, earlier, share = ageing.text_sample(shards), _earlier(build), build.settings.retrain_share
    changed = ageing.changed_share(earlier.folder, text) if earlier else 1.0
    report = Report()
    if earlier and changed < share:
        vectors = ageing.carry_over(earlier.folder, shards, folder)
        report.details["behind"] = True
        report.notes.append(
            f"The vectors are behind: {changed:.1%} of the passages have changed since they were"
            f" trained. They retrain at {share:.0%}, the setting retrain_share."
        )
    else:
        vectors, words, rare = train(shards, prepared(build).folder, build.settings, folder)
        ageing.mark_trained(folder, text)
        report.counts["words"] = words
        report.dropped = {"tokens_too_rare": rare} if rare else {}
    vectors.save(folder)

    tokens = vectors.tokens["token"].to_pylist()
    broken = int((~np.isfinite(vectors.matrix.sum(1))).sum())
    report.counts |= {"vectors": len(tokens), "sense_vectors": sum("@" in t for t in tokens)}
    report.checks["vectors_are_finite"] = (not broken, f"{broken:,} vectors hold NaN or infinity")
    report.preview = [
        {"sense": tokens[row], "neighbours": ", ".join(t for t, _ in vectors.nearest(row, 5))}
        for row in [row for row, token in enumerate(tokens) if token.endswith("@1")][:8]
    ]
    return report


def _earlier(build: Build) -> Output | None:
    """The published vectors, if only the text has changed since."""
    snapshot = read_snapshot(build.root)
    keys = snapshot.outputs.get("sense_embeddings", []) if snapshot else []
    output = Output.at(build.root / keys[0]) if keys else None
    alike = output and output.manifest.inputs["recipe"] == _inputs(build, 0)["recipe"]
    return output if alike else None


SENSE_EMBEDDINGS = Stage(
    name="sense_embeddings",
    description="CBOW vectors of senses and untagged words. Publishes the result to readers.",
    sharded=False,
    inputs=_inputs,
    write=_write,
    checks={"vectors_are_finite": "No vector holds NaN or infinity."},
    also_stale_if="the merged senses have changed",
)
