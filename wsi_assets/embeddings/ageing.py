"""How far the text has moved on since the vectors were trained, and keeping them meanwhile."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsi_assets.embeddings.vectors import Vectors
from wsi_assets.store import tables
from wsi_assets.store.sql import scratch_database
from wsi_assets.tagging.text import TaggedShard

_SAMPLED_PASSAGES = 4096
_FILE = "trained_on.npy"


def text_sample(shards: Sequence[TaggedShard]) -> NDArray[np.uint64]:
    """The smallest hashes of the passages."""
    held = np.empty(0, np.uint64)
    for shard in shards:
        hashes = tables.read_table(shard.corpus / "passages.parquet", ["hash"])["hash"]
        held = np.unique(np.concatenate([held, hashes.to_numpy()]))[:_SAMPLED_PASSAGES]
    return held


def mark_trained(folder: Path, sample: NDArray[np.uint64]) -> None:
    np.save(folder / _FILE, sample)


def changed_share(trained: Path, sample: NDArray[np.uint64]) -> float:
    """Of the passages then or now, whichever are more, the share that the other lacks."""
    both = [np.load(trained / _FILE), sample]
    if full := [each[-1] for each in both if len(each) == _SAMPLED_PASSAGES]:
        both = [each[each <= min(full)] for each in both]
    return 1 - len(np.intersect1d(both[0], both[1])) / max(map(len, both))


def carry_over(trained: Path, shards: Sequence[TaggedShard], folder: Path) -> Vectors:
    """The earlier vectors, without those of senses that no longer tag anything."""
    shutil.copyfile(trained / _FILE, folder / _FILE)
    vectors = Vectors.load(trained)
    with scratch_database(folder) as database:
        database.register(
            "tokens", vectors.tokens.append_column("row", [np.arange(len(vectors.matrix))])
        )
        kept = database.execute(
            """
            SELECT row FROM tokens WHERE '@' NOT IN token OR token IN
                (SELECT lemma || '@' || sense FROM read_parquet(?, hive_partitioning = false))
            ORDER BY row
            """,
            [[str(shard.tags / "counts.parquet") for shard in shards]],
        ).fetchnumpy()["row"]
    return Vectors(vectors.tokens.take(kept), vectors.matrix[kept])
