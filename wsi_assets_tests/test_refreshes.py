"""What a change to the text costs, and what becomes of sense ids."""

import shutil

import pyarrow.parquet as pq
import pytest

import wsi_assets
from wsi_assets_tests.texts import ALE, documents

BEER = [{"id": f"beer-{n}", "text": text, "topic": "beer"} for n, text in enumerate(ALE)]


def ids(wsi):
    """The sense of "bass" in each topic."""
    hits = wsi.json("search", "bass", "bass", "--limit", 500)
    pairs = {(hit["document_id"].partition("-")[0], hit["sense"]) for hit in hits}
    assert len(pairs) == len(dict(pairs))
    return dict(pairs)


def refresh(wsi, rows):
    wsi.write(rows)
    wsi("run", "bass")
    return {row["asset"]: row for row in wsi.json("status", "bass")["bass"]}


def without(topic):
    return [row for row in documents() if row["topic"] != topic]


def test_small_change_induces_and_tags_only_what_it_touches(changeable):
    before = set((changeable.home / "data/bass/tagged_corpus").iterdir())
    added = {"id": "extra", "text": "The bass ate a zucchini.", "topic": "other"}
    states = refresh(changeable, [*documents(), added])
    assert states["sense_clusters"]["counts"]["lemmas_induced"] == 2
    assert states["sense_clusters"]["notes"][0] == "appeared: eat@0, zucchini@0"
    assert len(set((changeable.home / "data/bass/tagged_corpus").iterdir()) - before) == 1
    assert changeable.json("search", "bass", "zucchini")[0]["sense"] == "zucchini@0"


def test_passages_that_move_to_other_documents_are_not_annotated_again(changeable):
    changeable.write([row | {"id": number} for number, row in enumerate(documents())])
    assert changeable.json("run", "bass")["passages_annotated"] == 0


def test_unchanged_shard_is_tagged_again_only_for_lemmas_induced_again(changeable):
    rows = documents()
    rows[0]["text"] += "".join(f"\n\n{text}" for text in ALE)
    counts = refresh(changeable, rows)["tagged_corpus"]["counts"]
    assert 0 < counts["tags_reused"] < counts["tagged"]
    reused = changeable.exported("bass", "tagged")
    shutil.rmtree(changeable.home / "data/bass/tagged_corpus")
    changeable("run", "bass")
    assert changeable.exported("bass", "tagged") == reused


def test_ids_stay_when_ranks_swap_and_a_new_meaning_gets_a_new_id(changeable):
    before = ids(changeable)
    commonest = min(before, key=before.get)
    fewer = [row for n, row in enumerate(documents()) if row["topic"] != commonest or n % 2]
    states = refresh(changeable, fewer + BEER)
    assert ids(changeable) == before | {"beer": "bass@2"}
    assert changeable.json("senses", "bass", "bass")[-1]["sense"] == "bass@0"
    assert "bass@2" in states["sense_clusters"]["notes"][0].removeprefix("appeared: ").split(", ")
    history = pq.read_table(changeable.home / "data/bass/ledger/changes").to_pylist()
    assert [(r["sense"], r["change"]) for r in history if r["lemma"] == "bass"] == [(2, "appeared")]


def test_id_of_a_meaning_that_went_is_not_reused(changeable):
    before = ids(changeable)
    states = refresh(changeable, without("fishing"))
    assert any(
        n.startswith(f"went: {before['fishing']}") for n in states["sense_clusters"]["notes"]
    )
    assert "has left the corpus" in changeable.error("search", "bass", before["fishing"])
    refresh(changeable, without("fishing") + BEER)
    assert ids(changeable) == {"music": before["music"], "beer": "bass@2"}
    refresh(changeable, documents() + BEER)
    assert ids(changeable)["fishing"] == "bass@3"
    assert changeable.json("search", "bass", before["fishing"])[0]["sense"] == "bass@3"


def test_merged_sense_answers_with_its_successor(changeable):
    changeable.set("bass", min_occurrences=500)
    changeable("run", "bass")
    (kept,) = set(ids(changeable).values())
    (retired,) = {"bass@0", "bass@1"} - {kept}
    _, out, err = changeable.call("search", "bass", retired)
    assert out.startswith(kept)
    assert f"Its successor is {kept}" in err
    assert f"{retired} into {kept.removeprefix('bass')}" in changeable("status", "bass")


def test_ids_outlive_new_wording_of_every_passage(changeable):
    before = ids(changeable)
    rows = [row | {"text": f"Last year, {row['text']}"} for row in documents()]
    commonest = min(before, key=before.get)
    refresh(changeable, [row for n, row in enumerate(rows) if row["topic"] != commonest or n % 2])
    assert ids(changeable) == before


def test_ids_outlive_another_model_and_the_loss_of_every_output(changeable):
    refresh(changeable, without("fishing") + BEER)
    before = ids(changeable)
    for folder in (changeable.home / "data/bass").iterdir():
        if folder.name != "ledger":
            shutil.rmtree(folder) if folder.is_dir() else folder.unlink()
    changeable.set("bass", model="distilbert/distilbert-base-uncased")
    changeable("run", "bass")
    assert ids(changeable) == before


def test_ids_outlive_another_method(changeable):
    refresh(changeable, without("fishing") + BEER)
    music = ids(changeable)["music"]
    changeable.set("bass", method="paper")
    changeable("run", "bass")
    for sense, topic in ((music, "music"), ("bass@2", "beer")):
        hits = changeable.json("search", "bass", sense, "--limit", 100)
        assert {hit["document_id"].partition("-")[0] for hit in hits} == {topic}
        assert hits[0]["sense"] == sense


@pytest.mark.parametrize("lost", ["ledger/ids", "ledger"])
def test_ids_are_recovered_from_the_senses_if_their_record_is_lost(changeable, lost):
    refresh(changeable, without("fishing") + BEER)
    before = ids(changeable)
    shutil.rmtree(changeable.home / "data/bass" / lost)
    notes = refresh(changeable, documents() + BEER)["sense_clusters"]["notes"]
    assert any("was lost or damaged" in note for note in notes)
    assert ids(changeable) == before | {"fishing": "bass@3"}


def test_vectors_wait_for_enough_change_and_never_give_a_retired_sense(changeable):
    def vectors():
        return wsi_assets.open_corpus("bass", changeable.home).vectors

    before, fish = vectors(), ids(changeable)["fishing"]
    changeable.set("bass", retrain_share=0.6)
    state = refresh(changeable, without("fishing"))["sense_embeddings"]
    assert state["state"] == "behind"
    assert "47.6% of the passages" in state["notes"][0]
    assert (vectors()["guitar@0"] == before["guitar@0"]).all()
    assert {fish, "trout@0"} <= set(before.key_to_index) - set(vectors().key_to_index)
    assert changeable.json("run", "bass")["seconds"]["sense_embeddings"] == 0

    states = refresh(changeable, without("fishing")[20:] + BEER)
    assert states["sense_embeddings"]["state"] == "current"
    assert "bass@2" in vectors()
