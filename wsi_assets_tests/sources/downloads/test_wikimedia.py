import json
from datetime import UTC, datetime

import pytest

from wsi_assets.errors import SourceError
from wsi_assets_tests.mirror import Reply

OLD, NEW = {1: "Old bass.", 2: "Old pike."}, {1: "New bass."}


@pytest.mark.parametrize("layout", ["export", "legacy"])
def test_new_dump_replaces_the_old_one_and_its_files(mirror, texts, stored, layout):
    publish = getattr(mirror, layout)
    dates = ["2026-09-01", "2026-10-01"] if layout == "export" else ["20260901", "20261001"]
    publish(dates[0], OLD, {30: "Old carp."})
    assert texts("wikipedia") == OLD | {30: "Old carp."}
    mirror.fetched()
    texts("wikipedia")
    assert mirror.fetched() == []

    [path] = publish(dates[1], NEW)
    assert texts("wikipedia") == NEW
    assert [file.name for file in stored("wikipedia")] == [path.rpartition("/")[2]]


def test_newest_complete_dump_of_either_layout_is_taken(mirror, texts):
    mirror.export("2026-09-01", OLD)
    mirror.export("2026-10-01", {1: "Unfinished."}, complete=False)
    mirror.legacy("20261001", {1: "Unfinished."}, status="in-progress")
    mirror.files["/enwiki/20261020/status.html"] = b"Starting"
    mirror.files["/enwiki/latest/enwiki-latest-md5sums.txt"] = b""
    assert texts("wikipedia") == OLD
    mirror.legacy("20260920", NEW)
    assert texts("wikipedia") == NEW


def test_same_dump_in_a_second_form_is_not_fetched_nor_is_its_index(mirror, texts):
    paths = mirror.legacy("20261001", OLD, job="articlesmultistreamdump")
    texts("wikipedia")
    mirror.export("2026-10-01", OLD)
    assert texts("wikipedia") == OLD
    assert mirror.fetched() == paths


def test_export_is_found_on_a_mirror_that_lists_no_folders(mirror, texts):
    mirror.lists_folders = False
    mirror.export(f"{datetime.now(UTC):%Y-%m}-01", OLD)
    assert texts("wikipedia") == OLD


def test_first_files_go_by_page_number(mirror, wsi, texts):
    mirror.export("2026-10-01", {2: "Two."}, {10: "Ten."}, {100: "Hundred."})
    wsi.set("wikipedia", first_files=2)
    assert texts("wikipedia") == {2: "Two.", 10: "Ten."}
    mirror.fetched()
    wsi.set("wikipedia", first_files=3)
    assert wsi.states("wikipedia")["source_files"] != "current"
    assert len(texts("wikipedia")) == 3
    assert len(mirror.fetched()) == 1


def test_language_or_wiki_picks_the_dump(mirror, wsi, texts):
    mirror.export("2026-10-01", {1: "Ein Barsch."}, wiki="dewiki")
    mirror.export("2026-09-01", OLD, wiki="simplewiki")
    wsi.set("wikipedia", language="de")
    assert texts("wikipedia") == {1: "Ein Barsch."}
    wsi.set("wikipedia", language="en", wiki="simplewiki")
    assert texts("wikipedia") == OLD


def test_half_downloaded_dump_leaves_the_old_corpus(mirror, texts, stored):
    mirror.export("2026-09-01", OLD)
    texts("wikipedia")
    _, second = mirror.export("2026-10-01", NEW, {30: "New carp."})
    body = mirror.files.pop(second)
    with pytest.raises(SourceError, match="404"):
        texts("wikipedia")
    assert texts("wikipedia", offline=True) == OLD
    mirror.files[second] = body
    assert texts("wikipedia") == NEW | {30: "New carp."}
    assert len(stored("wikipedia")) == 2


@pytest.mark.parametrize(
    ("body", "expected"),
    [(b"<html>Back soon</html>", "not a dump's list"), (b"", "older than the downloaded")],
)
def test_bad_list_of_files_leaves_the_old_corpus(mirror, texts, body, expected):
    mirror.export("2026-08-01", {1: "Older."})
    [path] = mirror.export("2026-09-01", OLD)
    texts("wikipedia")
    mirror.faults[path.rpartition("/")[0] + "/SHA256SUMS"].append(lambda _: Reply(200, body))
    with pytest.raises(SourceError, match=expected):
        texts("wikipedia")
    assert texts("wikipedia", offline=True) == OLD


def test_server_without_dumps_is_named(mirror, texts):
    with pytest.raises(SourceError, match=f"no complete dump of enwiki under {mirror.url}"):
        texts("wikipedia")


@pytest.mark.parametrize("name", ["../../a.xml.bz2", "/a.xml.bz2", "..\\a.xml.bz2", ".a.xml.bz2"])
@pytest.mark.parametrize("layout", ["export", "legacy"])
def test_name_that_leaves_the_folder_is_refused(mirror, wsi, texts, layout, name):
    if layout == "export":
        path = "/other/mediawiki_content_current/enwiki/2026-10-01/xml/bzip2/SHA256SUMS"
        mirror.files[path] = f"{'0' * 64}  {name}\n".encode()
    else:
        job = {"status": "done", "files": {name: {"size": 1, "sha1": "0" * 40}}}
        status = json.dumps({"jobs": {"articlesdump": job}})
        mirror.files["/enwiki/20261001/dumpstatus.json"] = status.encode()
    with pytest.raises(SourceError, match="not a plain file name"):
        texts("wikipedia")
    assert mirror.fetched() == []
