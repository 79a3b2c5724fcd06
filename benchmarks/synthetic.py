"""Seeded shards of text and substitutes with the skew of real ones, made without a model.

Lemmas follow Zipf's law over a million words. A lemma has up to four senses of falling frequency.
A sense has its own Zipfian list of substitutes, and its own sketch, which each use blurs.
A passage has 40 lemmas between function words; a document has 25 passages, a date and a `journal`.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.compiled import compiled
from wsi_assets.senses.similarity import Scale
from wsi_assets.store import schemas, tables
from wsi_assets.store.outputs import Report, produce
from wsi_assets.substitutes.detail import DETAIL, SKETCH_BYTES
from wsi_assets.substitutes.languages import build_lexicon
from wsi_assets.substitutes.occurrences import ROWS_PER_RUN, OccurrenceWriter, narrowed
from wsi_assets.substitutes.vocabulary import Vocabulary

ROWS_PER_SHARD = 4_000_000
"""As in a 400th of Wikipedia."""
SCALE = Scale(same_sense=0.75, any_sense=0.55, other_case=0.7, other_form=0.7)

_LEMMAS, _SUBSTITUTES, _ROWS_PER_PASSAGE = 1_000_000, 20_000, 40
_PASSAGES_PER_DOCUMENT = 25
_FILLERS = pa.array([" ", ", ", " the ", " of the ", " and ", " in ", " which was ", " to their "])


def spelled(lemmas):
    return pc.binary_join_element_wise("w", pa.array(lemmas).cast(pa.string()), "")


def lexicon(root):
    def write(folder):
        names = ["", *(f"s{n}" for n in range(1, _SUBSTITUTES + 2))]
        Vocabulary(names, [[n] for n in range(len(names))]).save(folder / "vocabulary.parquet")
        build_lexicon("en").save(folder / "lexicon.json")
        return Report()

    return produce(root, "lexicon", {}, write)


def shard(root, method, number, rows):
    """Its `corpus` and `substitutes` outputs."""
    generator, passages = np.random.default_rng(number), -(-rows // _ROWS_PER_PASSAGE)
    # The exponent and the offset give the commonest lemma 0.4%, as in Wikipedia.
    shares = np.cumsum((np.arange(_LEMMAS) + 60.0) ** -1.25)
    all_lemmas = np.searchsorted(shares, generator.random(rows) * shares[-1])
    words = spelled(all_lemmas)
    fillers = _FILLERS.take(generator.integers(len(_FILLERS), size=rows))
    pieces = pc.binary_join_element_wise(words, fillers, "")
    bounds = np.minimum(np.arange(passages + 1) * _ROWS_PER_PASSAGE, rows)
    lengths, widths = (pc.binary_length(each).to_numpy() for each in (words, pieces))
    starts = np.cumsum(widths) - widths

    def write_text(folder):
        owners = np.arange(passages) // _PASSAGES_PER_DOCUMENT
        documents = _documents(number, owners[-1] + 1, generator)
        opening = starts[bounds[:-1]] + 2 * np.arange(passages)
        columns = [
            np.arange(passages),
            documents["id"].take(owners),
            opening - opening[owners * _PASSAGES_PER_DOCUMENT],
            pc.binary_join(pa.ListArray.from_arrays(bounds, pieces), ""),
            pa.repeat("\n\n", passages),
            generator.integers(2**64, size=passages, dtype=np.uint64),
        ]
        table = pa.table(columns, schemas.PASSAGES.names).cast(schemas.PASSAGES)
        tables.write_table(folder / "passages.parquet", table, tables.PASSAGES_PER_GROUP)
        tables.write_table(folder / "documents.parquet", documents, 4096)
        return Report(counts={"documents": len(documents), "passages": passages})

    def write_occurrences(folder):
        with OccurrenceWriter(folder, DETAIL[method]) as writer:
            for first in range(0, rows, ROWS_PER_RUN):
                places = np.arange(first, min(rows, first + ROWS_PER_RUN))
                lemmas = all_lemmas[places]
                substitutes, sketches = _evidence(lemmas, generator.integers(2**31))
                columns = {
                    "lemma": words.take(places),
                    "passage": places // _ROWS_PER_PASSAGE,
                    "start": starts[places] - starts[places - places % _ROWS_PER_PASSAGE],
                    "length": lengths[places],
                    "substitutes": tables.from_matrix(substitutes),
                    "letter_case": np.full(len(places), -1),
                    "pieces": np.ones(len(places), np.uint8),
                    "sketch": tables.from_matrix(sketches),
                }
                writer.add(narrowed(pa.table(columns), DETAIL[method]))
        return Report(counts={"occurrences": rows})

    inputs = {"shard": number, "rows": rows, "method": method}
    return produce(root, "corpus", inputs, write_text), produce(
        root, "substitutes", inputs, write_occurrences
    )


def _documents(shard, count, generator):
    ids = pa.array([f"{shard}-{n}" for n in range(count)])
    days = np.datetime64("2000-01-01") + generator.integers(25 * 365, size=count).astype("m8[D]")
    journals = pa.array([f"journal {n}" for n in generator.zipf(1.5, count) % 1000])
    fields = pa.MapArray.from_arrays(np.arange(count + 1), pa.repeat("journal", count), journals)
    titles = pc.binary_join_element_wise("The title of document ", ids, "")
    return pa.table(
        [ids, titles, pa.array(days).cast(pa.string()), fields], schema=schemas.DOCUMENTS
    )


@compiled
def _mixed(value):
    value = (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@compiled
def _evidence(lemmas, seed):
    substitutes = np.zeros((len(lemmas), 10), np.uint32)
    sketches = np.empty((len(lemmas), SKETCH_BYTES // 8), np.uint64)
    steps = np.linspace(0, 1, 4096)
    ranks, spellings = (
        (500**steps).astype(np.int64),
        ((_SUBSTITUTES / 100 + 1) ** steps * 100 - 99).astype(np.uint32),
    )
    low, state = np.uint64(0x5555555555555555), np.uint64(seed)
    for row, lemma in enumerate(lemmas):
        state = _mixed(state)
        sense = lemma * 4 + int((1 + lemma % 4) * ((state >> np.uint64(52)) / 4096) ** 3)
        found = 0
        while found < 10:
            state = _mixed(state)
            drawn = spellings[_mixed(sense * 512 + ranks[state >> np.uint64(52)]) >> np.uint64(52)]
            fresh = True
            for earlier in substitutes[row]:
                fresh &= earlier != drawn
            substitutes[row, found] = drawn * fresh
            found += fresh
        for word in range(sketches.shape[1]):
            first = _mixed(state)
            second = _mixed(first)
            state = _mixed(second)
            blurred = (
                first & first >> np.uint64(1) & (second | second >> np.uint64(1)) & low
            ) * np.uint64(3)
            sketches[row, word] = _mixed(~(sense * 8 + word)) & ~blurred | state & blurred
    return substitutes, sketches.view(np.uint8)
