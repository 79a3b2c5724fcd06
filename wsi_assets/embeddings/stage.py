"""The `sense_embeddings` stage."""

from pathlib import Path
from typing import Any

from wsi_assets.sources.sharding import CORPUS
from wsi_assets.store.outputs import Report, fingerprint
from wsi_assets.store.stages import Build, Stage
from wsi_assets.substitutes.stage import SUBSTITUTES, prepared
from wsi_assets.tagging.stage import TAGGED_CORPUS


def _inputs(build: Build, _: int) -> dict[str, Any]:
    text = [output.key for output in build.require_all(SUBSTITUTES)]
    tags = [output.version for output in build.require_all(TAGGED_CORPUS)]
    settings = build.settings.only("vector_size", "vector_min_count", "vector_epochs")
    return {"version": 1, "tagged_text": fingerprint([text, tags]), **settings}


def _write(build: Build, _: int, folder: Path) -> Report:
    import numpy as np

    from wsi_assets.embeddings.training import train, write_training_text
    from wsi_assets.tagging.text import TaggedShard

    outputs = zip(*map(build.require_all, (CORPUS, SUBSTITUTES, TAGGED_CORPUS)), strict=True)
    shards = [TaggedShard(*(output.folder for output in shard)) for shard in outputs]
    text = folder / "training.txt"
    counts = write_training_text(shards, prepared(build) / "lexicon.json", text)
    vectors = train(text, counts, build.settings)
    text.unlink()
    vectors.save(folder)

    tokens = vectors.tokens["token"].to_pylist()
    broken = int((~np.isfinite(vectors.matrix.sum(1))).sum())
    return Report(
        counts={
            "words": counts.total(),
            "vectors": len(tokens),
            "sense_vectors": sum("@" in token for token in tokens),
        },
        dropped={"tokens_too_rare": rare} if (rare := len(counts) - len(tokens)) else {},
        checks={"vectors_are_finite": (not broken, f"{broken:,} vectors hold NaN or infinity")},
        preview=[
            {"sense": tokens[row], "neighbours": ", ".join(t for t, _ in vectors.nearest(row, 5))}
            for row in [row for row, token in enumerate(tokens) if token.endswith("@1")][:8]
        ],
    )


SENSE_EMBEDDINGS = Stage(
    name="sense_embeddings",
    description="CBOW vectors of senses and untagged words. Publishes the result to readers.",
    sharded=False,
    inputs=_inputs,
    write=_write,
    checks={"vectors_are_finite": "No vector holds NaN or infinity."},
)
