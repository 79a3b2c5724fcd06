import numpy as np

from wsi_assets.index import sampling
from wsi_assets.store.tables import bucket_of
from wsi_assets.substitutes import batching, occurrences


def test_sample_is_the_first_row_of_each_lemmas_smallest_distinct_keys():
    generator = np.random.default_rng(1)
    places, keys = generator.integers(0, 30, 900), generator.integers(0, 40, 900, np.uint64)
    rows = sampling.smallest_keys(places, keys, 18)
    assert rows.tolist() == [
        np.flatnonzero((places == place) & (keys == key))[0]
        for place in range(30)
        for key in sorted(set(keys[places == place]))[:18]
    ]


def test_long_document_counts_as_several_sources():
    offsets = np.array([0, 500, 0, 0, 39_000, 41_000, 42_000, 0], np.uint32)
    assert sampling.stretches(offsets).tolist() == [1, 1, 2, 3, 3, 4, 4, 5]


def test_trimming_as_shards_are_read_gives_the_same_sample(finished, monkeypatch):
    index = finished.result("bass").index
    ranges = index.ranges(bucket_of("bass"))
    whole = sampling.sample_bucket(index, ranges, 10)
    assert whole["place"].to_pylist().count(ranges.lemmas.index("bass").as_py()) == 10
    monkeypatch.setattr(sampling, "_ROWS_BETWEEN_TRIMS", -1)
    assert sampling.sample_bucket(index, ranges, 10) == whole


def test_shard_written_in_many_runs_gives_the_same_tags(changeable, monkeypatch):
    def tags():
        return sorted(tuple(row.values()) for row in changeable.exported("bass", "tagged"))

    before = tags()
    monkeypatch.setattr(batching, "CHARACTERS_PER_CHUNK", 500)
    monkeypatch.setattr(occurrences, "ROWS_PER_RUN", 100)
    changeable.set("bass", shards=1)
    changeable("run", "bass")
    index = changeable.result("bass").index
    assert index.sql("SELECT count(*) FROM ranges WHERE lemma = 'bass'")[0][0] > 3
    assert tags() == before
    assert len(changeable.json("search", "bass", "bass", "--limit", 100)) == 80
