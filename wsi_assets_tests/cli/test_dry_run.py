import pytest

from wsi_assets.estimates import model
from wsi_assets.pipeline import STAGES
from wsi_assets_tests.texts import ALE, MODEL, documents


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(model, "_SECONDS", 0.2)


def due(estimate):
    return [cost["asset"] for cost in estimate["assets"] if cost["partitions"]]


def test_first_run_is_estimated_and_nothing_is_written(empty):
    empty("add", "bass", empty.write(documents()[:80]), "--model", MODEL)
    estimate = empty.json("run", "bass", "--dry-run")
    assert due(estimate) == [stage.name for stage in STAGES]
    assert estimate["characters_to_annotate"] == sum(len(row["text"]) for row in documents()[:80])
    assert estimate["seconds"] > 0 < estimate["bytes"]
    assert not (empty.home / "data").exists()


def test_only_what_is_out_of_date_is_counted(changeable):
    assert changeable("run", "bass", "--dry-run") == "Everything is current.\n"
    changeable.set("bass", vector_size=8)
    estimate = changeable.json("run", "bass", "--dry-run")
    assert (due(estimate), estimate["characters_to_annotate"]) == (["sense_embeddings"], 0)
    changeable.write([*documents(), {"id": "new", "text": ALE[0]}])
    assert f"has {len(ALE[0])} characters to read" in changeable("run", "bass", "--dry-run")


def test_download_is_sized_and_not_started(empty, mirror):
    mirror.export("2026-09-01", {1: ALE[0]})
    empty("add", "wikipedia", "--model", MODEL, "--shards", 1)
    estimate = empty.json("run", "wikipedia", "--dry-run")
    assert estimate["rough"]
    assert estimate["download"].startswith("1 file")
    assert not (empty.home / "data").exists()
