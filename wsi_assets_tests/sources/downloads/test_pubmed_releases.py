import hashlib

import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources.downloads.checksums import Checksum, md5_in
from wsi_assets.sources.downloads.indexes import size_in
from wsi_assets_tests.mirror import Reply, pubmed_file

HELD = {1: "Revised bass.", 3: "A carp."}


@pytest.fixture
def held(mirror, texts):
    mirror.pubmed("baseline", 25, 1, {1: "A bass.", 2: "A pike."})
    mirror.pubmed("baseline", 25, 2, {3: "A carp."})
    mirror.pubmed("updatefiles", 25, 3, {1: "Revised bass.", 2: None})
    assert texts("pubmed") == HELD
    mirror.fetched()


def test_a_day_costs_one_file_and_its_checksum(mirror, texts, held):
    path = mirror.pubmed("updatefiles", 25, 4, {4: "A trout."})
    assert texts("pubmed") == HELD | {4: "A trout."}
    assert [r.path for r in mirror.requests if "pubmed25" in r.path] == [f"{path}.md5", path]


def test_update_waits_for_its_checksum(mirror, texts, held):
    mirror.remove(mirror.pubmed("updatefiles", 25, 4, {4: "A trout."}) + ".md5")
    assert texts("pubmed") == HELD


def test_reissued_file_is_fetched_again(mirror, texts, held):
    path = mirror.pubmed("baseline", 25, 2, {3: "A much larger carp."})
    assert texts("pubmed")[3] == "A much larger carp."
    assert mirror.fetched() == [path]


def test_new_baseline_replaces_the_year_once_it_is_complete(mirror, texts, stored, held):
    mirror.remove("/pubmed/baseline/pubmed25")
    mirror.pubmed("baseline", 26, 1, {1: "New bass."})
    with pytest.raises(SourceError, match="no update yet"):
        texts("pubmed")
    mirror.pubmed("updatefiles", 26, 3, {6: "New eel."})
    with pytest.raises(SourceError, match=r"pubmed26n0002\.xml\.gz is not listed"):
        texts("pubmed")
    assert texts("pubmed", offline=True) == HELD

    mirror.pubmed("baseline", 26, 2, {5: "New cod."})
    assert texts("pubmed") == {1: "New bass.", 5: "New cod.", 6: "New eel."}
    assert {path.name[:8] for path in stored("pubmed")} == {"pubmed26"}


def test_baseline_that_has_settled_needs_no_update(mirror, texts, held):
    mirror.pubmed("baseline", 26, 1, {1: "New bass."})
    mirror.modified = "Mon, 15 Dec 2025 14:05:00 GMT"
    assert texts("pubmed") == {1: "New bass."}


@pytest.mark.parametrize("folder", ["baseline", "updatefiles"])
@pytest.mark.parametrize("reply", [Reply(200, b"<html>Back soon</html>"), Reply(404), Reply(500)])
def test_empty_or_failing_index_leaves_the_corpus(mirror, texts, held, folder, reply):
    mirror.faults[f"/pubmed/{folder}/"] += [lambda _: reply] * 9
    with pytest.raises(SourceError, match="--offline"):
        texts("pubmed")
    assert texts("pubmed", offline=True) == HELD


def test_first_files_leave_out_the_updates(mirror, wsi, texts, stored, held):
    wsi.set("pubmed", first_files=1)
    assert texts("pubmed") == {1: "A bass.", 2: "A pike."}
    assert len(stored("pubmed")) == 1


@pytest.mark.parametrize("form", ["MD5({name})= {digest}\n", "{digest}  {name}\n", "{digest}"])
def test_digest_is_told_from_a_name_that_looks_like_one(form):
    text = form.format(name=f"{'a' * 32}.xml.gz", digest="1" * 32)
    assert md5_in(text) == Checksum("md5", "1" * 32)


@pytest.mark.parametrize(
    ("entry", "size"),
    [
        ("2026-01-10 14:05 19M", 19 << 20),
        ("2026-01-10 14:05 1.5K", 1536),
        ("10-Jan-2026 14:05 1234", 1234),
        ("2026-01-10 14:05 -", None),
    ],
)
def test_sizes_in_an_index(entry, size):
    assert size_in(entry) == size


def test_users_own_file_is_compared_with_the_checksum_beside_it(wsi, mirror, texts):
    path = wsi.home / "pubmed26n0001.xml.gz"
    path.write_bytes(pubmed_file({1: "A bass."}))
    beside = wsi.home / f"{path.name}.md5"
    beside.write_text(f"MD5({path.name})= {hashlib.md5(path.read_bytes()).hexdigest()}\n")
    wsi("add", "pubmed", path)
    assert texts("pubmed") == {1: "A bass."}
    path.write_bytes(pubmed_file({1: "A boss."}))
    with pytest.raises(SourceError, match=f"{path.name} does not match"):
        texts("pubmed")
    beside.write_text("<html>Not found</html>")
    with pytest.raises(SourceError, match="holds no MD5"):
        texts("pubmed")
    assert mirror.requests == []
