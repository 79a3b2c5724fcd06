"""Kills, damage, a full disk and two runs at once. `WSI_TEST_KILLS` sets how many kills."""

import errno
import json
import multiprocessing
import os
import random
import shutil
import signal
import sys
from itertools import count

import pytest
import torch
import transformers

from wsi_assets.defs.instance import open_instance
from wsi_assets.home import Home
from wsi_assets.pipeline import STAGES
from wsi_assets.store import tables
from wsi_assets_tests.conftest import Wsi
from wsi_assets_tests.texts import ALE, MODEL, documents

KILLS = int(os.environ.get("WSI_TEST_KILLS", 7))
CHANGED = documents()[10:] + [{"id": f"beer-{n}", "text": text} for n, text in enumerate(ALE)]

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload([__name__, "gensim", "transformers.models.bert.modeling_bert"])


def run_in_child(home, fatal_step=None):
    """`wsi run`, killed at one of the steps where it touches the disk, or else listing them."""
    steps, numbers = [], count()

    def watch(event, arguments):
        touches = event in ("open", "os.rename", "os.remove", "os.mkdir", "sqlite3.connect")
        if touches and str(arguments[0]).startswith(str(home)):
            steps.append(f"{event} {arguments[0]}")
            if next(numbers) == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    Wsi(home)("run", "bass")
    (home / "steps.json").write_text(json.dumps(steps))


def started(*arguments):
    process = processes.Process(target=run_in_child, args=arguments)
    process.start()
    return process


def exit_code(process):
    process.join()
    return process.exitcode


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """For a first run and a refresh: the home before it, the steps of each stage, and the tags."""
    folder = tmp_path_factory.mktemp("undisturbed")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.AutoConfig.from_pretrained(MODEL, num_hidden_layers=2, **sizes)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder / "model")
    transformers.AutoTokenizer.from_pretrained(MODEL).save_pretrained(folder / "model")
    wsi = Wsi(folder / "home")
    wsi.home.mkdir()
    wsi("add", "bass", wsi.write(documents()), "--model", folder / "model", "--shards", 3)
    runs = []
    for name, rows in (("first", documents()), ("refresh", CHANGED)):
        wsi.write(rows)
        before = shutil.copytree(wsi.home, folder / name)
        assert exit_code(started(wsi.home)) == 0
        steps = json.loads((wsi.home / "steps.json").read_text())
        ends = [
            max(n for n, step in enumerate(steps) if step.startswith("os.rename") and mark in step)
            for mark in [*(f"/{stage.name}/.draft" for stage in STAGES[:-1]), "current.json"]
        ]
        runs.append((before, [0, *ends], wsi.exported("bass", "tagged")))
    return runs


@pytest.mark.parametrize("seed", range(KILLS))
def test_killed_run_resumes_to_the_same_tags(undisturbed, tmp_path, seed):
    before, bounds, tags = undisturbed[seed % 2]
    wsi, stage = Wsi(shutil.copytree(before, tmp_path / "home")), seed % len(STAGES)
    step = random.Random(seed).randrange(bounds[stage], bounds[stage + 1])
    assert exit_code(started(wsi.home, step)) == -signal.SIGKILL
    if seed % 2:
        assert wsi.exported("bass", "tagged") in (undisturbed[0][2], tags)
    assert exit_code(started(wsi.home)) == 0
    assert wsi.exported("bass", "tagged") == tags
    assert not list((wsi.home / "data/bass").rglob(".draft-*"))
    with open_instance(Home.at(wsi.home)) as instance:
        assert instance.event_log_storage.get_concurrency_info("gpu").active_slot_count == 0


@pytest.mark.parametrize("kind", [0, 1], ids=["first", "refresh"])
def test_two_runs_at_once_both_end_in_the_same_tags(undisturbed, tmp_path, kind):
    before, _, tags = undisturbed[kind]
    wsi = Wsi(shutil.copytree(before, tmp_path / "home"))
    assert [exit_code(each) for each in [started(wsi.home), started(wsi.home)]] == [0, 0]
    assert wsi.exported("bass", "tagged") == tags


def test_shards_spread_over_devices_give_the_same_tags(undisturbed, tmp_path, monkeypatch):
    before, _, tags = undisturbed[0]
    wsi = Wsi(shutil.copytree(before, tmp_path / "home"))
    monkeypatch.setenv("WSI_DEVICE", "cpu,cpu")
    monkeypatch.setattr("wsi_assets.substitutes.shards.annotate_shard", None)
    wsi("run", "bass")
    assert wsi.exported("bass", "tagged") == tags


def scribble(path, keep_time=False):
    status = path.stat()
    with path.open("r+b") as file:
        file.seek(status.st_size // 3)
        file.write(b"\xff" * (status.st_size // 3))
    if keep_time:
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "files",
    [
        "parsed/*/records.parquet",
        "corpus/*/manifest.json",
        "lexicon/*/lexicon.json",
        "substitutes/*/occurrences.parquet",
        "inverted_index/*/index.duckdb",
        "sense_buckets/*/senses.parquet",
        "tagged_corpus/*/tags.parquet",
        "sense_embeddings/*/vectors.npy",
        "current.json",
    ],
)
def test_damaged_file_is_made_again(changeable, files):
    before = changeable.exported("bass", "tagged")
    for path in (changeable.home / "data/bass").glob(files):
        scribble(path)
    assert "Everything is current" not in changeable.call("run", "bass")[2]
    assert changeable.exported("bass", "tagged") == before
    assert changeable.json("neighbours", "bass", "bass@0")


def test_rot_that_leaves_no_trace_is_found_when_read_or_asked_for(changeable):
    before = changeable.exported("bass", "tagged")
    scribble(next(changeable.home.glob("data/bass/tagged_corpus/*/tags.parquet")), keep_time=True)
    assert "was damaged" in changeable.call("run", "bass", "--verify")[2]
    scribble(next(changeable.home.glob("data/bass/substitutes/*/occ*")), keep_time=True)
    changeable.set("bass", sample_size=900)
    assert "was damaged" in changeable.call("run", "bass")[2]
    changeable("run", "bass")
    assert changeable.exported("bass", "tagged") == before


def test_full_disk_is_a_clear_error_and_loses_nothing(changeable, monkeypatch):
    before = changeable.exported("bass", "tagged")
    changeable.write(CHANGED)
    write_table = tables.write_table

    def filling(path, *arguments):
        write_table(path, *arguments)
        if path.name == "tags.parquet":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(tables, "write_table", filling)
        assert "is full" in changeable.error("run", "bass")
    assert changeable.exported("bass", "tagged") == before
    assert changeable.json("run", "bass")["passages_annotated"] == 0
    assert changeable.json("search", "bass", "pint")


@pytest.mark.parametrize("left", ["", "id,text\n"])
def test_file_that_becomes_empty_is_an_error_until_it_is_deleted(empty, left):
    (folder := empty.home / "texts").mkdir()
    (folder / "a.ris").write_text("TY  - JOUR\nTI  - Fish\nAB  - The bass swam away.\nER  - \n")
    (folder / "b.csv").write_text("id,text\n1,She played the bass.\n")
    empty("add", "mixed", folder)
    assert empty.json("run", "mixed", "--until", "corpus")["documents"] == 2
    (folder / "b.csv").write_text(left)
    assert "b.csv had 1 record with text" in empty.error("run", "mixed", "--until", "corpus")
    (folder / "b.csv").unlink()
    assert empty.json("run", "mixed", "--until", "corpus")["documents"] == 1


@pytest.mark.parametrize("files", ["search_index/*/postings-*", "corpus/*/passages.parquet"])
def test_question_about_a_damaged_result_says_to_run_again(changeable, files):
    for path in changeable.home.glob(f"data/bass/{files}"):
        scribble(path)
    assert "wsi run bass" in changeable.error("search", "bass", "bass")


def test_outputs_of_an_abandoned_change_are_removed(changeable):
    kept = set(changeable.home.glob("data/bass/corpus/*"))
    changeable.set("bass", shards=3)
    changeable("run", "bass", "--until", "corpus")
    changeable.set("bass", shards=2)
    changeable("run", "bass")
    assert set(changeable.home.glob("data/bass/corpus/*")) == kept
