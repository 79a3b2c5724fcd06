import numpy as np
import polars as pl
import pytest
from gensim.models import KeyedVectors

import wsi_assets
from wsi_assets.embeddings.vectors import Vectors
from wsi_assets.query.expansion import expand
from wsi_assets.query.neighbours import neighbours
from wsi_assets_tests.walkthroughs import follow

KNOWN = {
    "bass@0": [1, 0, 0],
    "bass@1": [0, 1, 0],
    "trout@0": [0.1, 1, 0],
    "carp@0": [0.2, 1, 0.1],
    "guitar@0": [1, 0.1, 0],
    "drum@0": [1, 0.2, 0.1],
    "drum@1": [1, 0.3, 0.1],
    "who": [0, 0, 1],
    "the": [0, 0.1, 1],
    "who@0": [0.5, 0.5, 0],
}


def with_known_vectors(wsi):
    """Eighty sentences teach too little to say which words should be near."""
    result = wsi.result("bass")
    counts = list(range(len(KNOWN), 0, -1))
    result.vectors = Vectors.of(list(KNOWN), counts, np.array(list(KNOWN.values()), np.float32))
    return result


def tokens(rows):
    return [row["token"] for row in rows]


def test_expand_picks_the_senses_that_fit_together(finished):
    result = with_known_vectors(finished)
    assert expand(result, ["Basses", "trout"], 1).picked == ["bass@1", "trout@0"]
    assert tokens(expand(result, ["bass", "trout"], 1).found) == ["carp@0"]
    assert tokens(expand(result, ["bass", "guitar"], 3).found) == ["drum@0", "who@0", "carp@0"]
    assert expand(result, ["bass@0", "trout"], 1).picked == ["bass@0", "trout@0"]


def test_a_function_word_is_not_taken_for_its_acronym(finished):
    result = with_known_vectors(finished)
    assert expand(result, ["who", "WHO"], 1).picked == ["who", "who@0"]


def test_expand_says_what_it_picked_and_names_a_word_that_it_cannot_use(finished):
    _, out, err = finished.call("expand", "bass", "bass@1", "caught", "--limit", 3)
    _, fitting = expand(finished.result("bass"), ["bass@1", "catch"], 3).picked
    assert f"Picked bass@1, {fitting}" in err
    assert len(out.splitlines()) == 3
    assert "salmon has no vector" in finished.error("expand", "bass", "bass", "salmon")
    assert "1 to 200 words" in finished.error("expand", "bass", *["bass"] * 201)


def test_edits_show_at_once_in_neighbours_and_new_text(changeable):
    result, text = with_known_vectors(changeable), "She plays bass. We caught a bass in the lake."
    assert "bass@1" in tokens(neighbours(result, "bass@0", 99))
    assert {"bass@0", "bass@1"} <= {tag["sense"] for tag in changeable.json("tag", "bass", text)[0]}
    changeable("edit", "bass", "merge", "bass@0", "bass@1")
    changeable("edit", "bass", "label", "bass@0", "any bass")

    assert changeable("tag", "bass", text).count("bass@0") == 2
    near = neighbours(result, "trout", 99)
    assert [(r["token"], r["label"]) for r in near if "bass" in r["token"]] == [
        ("bass@0", "any bass")
    ]
    assert neighbours(result, "bass@1", 99) == neighbours(result, "bass@0", 99)
    assert tokens(neighbours(result, "bass@0", 1)) == ["who@0"]
    assert "bass@0 (any bass)" in changeable("neighbours", "bass", "caught", "--limit", 999)


@pytest.mark.parametrize("extension", ["txt", "vec", "bin", "kv", "parquet", "jsonl"])
def test_gensim_loads_every_export_of_the_vectors(finished, tmp_path, extension):
    corpus, path = wsi_assets.open_corpus("bass", finished.home), tmp_path / f"v.{extension}"
    corpus.export("vectors", path)
    if extension == "kv":
        loaded = KeyedVectors.load(str(path))
    elif extension in ("parquet", "jsonl"):
        table = pl.read_parquet(path) if extension == "parquet" else pl.read_ndjson(path)
        loaded = KeyedVectors(100)
        loaded.add_vectors(table["token"].to_list(), table["vector"].to_list())
    else:
        loaded = KeyedVectors.load_word2vec_format(path, binary=extension == "bin")
    assert loaded.index_to_key == corpus.vectors.index_to_key
    assert loaded.vectors == pytest.approx(corpus.vectors.vectors)
    assert loaded.most_similar("bass@0")[0][0] == corpus.neighbours("bass@0")[0]["token"]


def test_the_page_on_vectors_works(changeable):
    words = {"demo": "bass", "star planet moon": "bass lake river", "plant": "bass"}
    near, expanded, _, similarities = follow("vectors.md", changeable.home, words)
    assert len(near.splitlines()) == len(expanded.splitlines()) == 10
    assert len(set(similarities.split())) == 1
