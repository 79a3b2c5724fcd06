"""Training gensim's CBOW on the tagged text, streamed from a file."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import joblib
import pyarrow.compute as pc

from wsi_assets import progress
from wsi_assets.config import Settings
from wsi_assets.embeddings.vectors import Vectors
from wsi_assets.parallel import in_processes
from wsi_assets.substitutes.lexicon import Lexicon
from wsi_assets.tagging.text import TaggedShard, as_lines

WINDOW = 5
NEGATIVE_SAMPLES = 5


def default_epochs(words: int) -> int:
    """gensim's 5 leaves a small corpus's vectors nearly parallel, so those get up to 30."""
    return min(30, max(5, 30_000_000 // words))


def write_training_text(shards: Sequence[TaggedShard], lexicon: Path, path: Path) -> Counter[str]:
    """Write one passage a line, and count the tokens, which saves gensim a pass of its own."""
    parts = [path.with_suffix(f".{number}") for number in range(len(shards))]
    calls = [(shard, lexicon, part) for shard, part in zip(shards, parts, strict=True)]
    large = sum((shard.corpus / "passages.parquet").stat().st_size for shard in shards) > 10_000_000
    counts: Counter[str] = Counter()
    with path.open("wb") as whole:
        for part, found in zip(parts, in_processes(_write_shard, calls, large), strict=True):
            counts.update(found)
            with part.open("rb") as lines:
                shutil.copyfileobj(lines, whole)
            part.unlink()
    return counts


def _write_shard(shard: TaggedShard, lexicon: Path, path: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    with path.open("wb") as file:
        for tokens in shard.tokens(Lexicon.load(lexicon)):
            file.write(as_lines(tokens))
            found = pc.value_counts(tokens.values).flatten()
            counts.update(dict(zip(*(column.to_pylist() for column in found), strict=True)))
    return counts


def train(text: Path, counts: Counter[str], settings: Settings) -> Vectors:
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Reporter(CallbackAny2Vec):
        def __init__(self, advance: Callable[[int], object]) -> None:
            self.advance = advance

        def on_epoch_end(self, model: Any) -> None:
            self.advance(words)

    words = counts.total()
    epochs = settings.vector_epochs or default_epochs(words)
    model = Word2Vec(
        vector_size=settings.vector_size,
        window=WINDOW,
        negative=NEGATIVE_SAMPLES,
        sg=0,
        # gensim cannot train with no vocabulary, which is what a few sentences would give.
        min_count=min(settings.vector_min_count, max(counts.values())),
        workers=joblib.cpu_count(),
    )
    model.build_vocab_from_freq({t: n for t, n in counts.items() if n >= model.min_count})
    with progress.bar("sense_embeddings", words * epochs, "words") as advance:
        model.train(
            corpus_file=str(text), total_words=words, epochs=epochs, callbacks=[Reporter(advance)]
        )
    tokens = model.wv.index_to_key
    return Vectors.of(tokens, [counts[token] for token in tokens], model.wv.vectors)
