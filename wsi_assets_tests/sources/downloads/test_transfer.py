import errno
import os
import random
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources.downloads import holding, planning, server, updating
from wsi_assets_tests.mirror import Reply

TEXTS = {1: "A bass."}


@pytest.fixture
def path(mirror):
    return mirror.pubmed("baseline", 26, 1, TEXTS)


def cut(after, hold=None):
    return lambda reply: replace(reply, cut_after=after, hold=hold)


def refuse(status, **headers):
    return lambda _: Reply(status, headers={k.replace("_", "-"): v for k, v in headers.items()})


def garble(reply):
    return replace(reply, body=reply.body[::-1])


def ranges(mirror, path):
    return [request.headers.get("Range") for request in mirror.requests if request.path == path]


def test_cut_body_is_resumed_for_as_long_as_it_gets_further(mirror, texts, path):
    mirror.faults[path] += [cut(10)] * 8
    assert texts("pubmed") == TEXTS
    assert ranges(mirror, path) == [None, *(f"bytes={n}0-" for n in range(1, 9))]


def test_stalled_body_is_resumed(mirror, texts, path, monkeypatch):
    monkeypatch.setattr(server, "STALL_SECONDS", 1.0)
    mirror.faults[path].append(cut(10, hold=mirror.ended))
    assert texts("pubmed") == TEXTS
    assert ranges(mirror, path)[-1] == "bytes=10-"


def test_next_run_resumes_a_download_that_gave_up(mirror, texts, path, pauses):
    mirror.faults[path] += [cut(10), *[refuse(503)] * 5]
    with pytest.raises(SourceError, match=r"n0001\.xml\.gz could not be fetched in 6 tries.*503"):
        texts("pubmed")
    assert [2**n <= pause <= 1.5 * 2**n for n, pause in enumerate(pauses)] == [True] * 5
    mirror.fetched()
    assert texts("pubmed") == TEXTS
    assert ranges(mirror, path) == ["bytes=10-"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopped_process_is_resumed_by_the_next(mirror, wsi, texts, stored, stop):
    text = random.Random(1).randbytes(200_000).hex(" ", 4)
    path = mirror.pubmed("baseline", 26, 1, {1: text})
    mirror.faults[path].append(cut(100_000, hold=mirror.ended))
    # A shell makes its background jobs ignore SIGINT, and their children too.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        " from wsi_assets.cli.app import main; main()"
    )
    command = [sys.executable, "-c", program, "run", "pubmed", "--until", "corpus"]
    with subprocess.Popen(command, cwd=wsi.home, stderr=subprocess.PIPE, text=True) as process:
        while not any(file.stat().st_size for file in stored("pubmed")):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    [part] = stored("pubmed")
    arrived = part.stat().st_size
    assert list(texts("pubmed")) == [1]
    assert ranges(mirror, path) == [None, f"bytes={arrived}-"]


def test_server_that_ignores_range_is_read_from_the_start(mirror, texts, path):
    mirror.obeys_range = False
    mirror.faults[path].append(cut(10))
    assert texts("pubmed") == TEXTS
    assert ranges(mirror, path) == [None, "bytes=10-"]


def test_server_that_ignores_range_and_always_cuts_is_given_up(mirror, texts, path):
    mirror.obeys_range = False
    mirror.faults[path] += [cut(10)] * 20
    with pytest.raises(SourceError, match="6 tries"):
        texts("pubmed")


def test_wrong_part_of_the_file_is_not_appended(mirror, texts, path):
    shifted = Reply(206, mirror.files[path][5:], {"Content-Range": "bytes 5-99/100"})
    mirror.faults[path] += [cut(10), lambda _: shifted]
    assert texts("pubmed") == TEXTS
    assert ranges(mirror, path) == [None, "bytes=10-", None]


@pytest.mark.parametrize(("extra", "requests"), [(b"", 1), (b"junk", 2)])
def test_part_with_nothing_left_to_fetch_is_verified(mirror, texts, stored, path, extra, requests):
    texts("pubmed")
    [file] = stored("pubmed")
    file.unlink()
    file.with_name(f"{file.name}.part").write_bytes(mirror.files[path] + extra)
    mirror.fetched()
    assert texts("pubmed") == TEXTS
    assert mirror.fetched() == [path] * requests
    assert stored("pubmed") == [file]


def test_gzip_file_labelled_as_an_encoding_stays_compressed(mirror, texts, stored, path):
    mirror.faults[path].append(lambda reply: replace(reply, headers={"Content-Encoding": "gzip"}))
    texts("pubmed")
    assert mirror.fetched() == [path]
    assert stored("pubmed")[0].read_bytes() == mirror.files[path]


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry_After": "600"},
        {"Retry_After": "Thu, 01 Jan 2026 00:10:00 GMT", "Date": "Thu, 01 Jan 2026 00:00:00 GMT"},
    ],
)
def test_retry_after_is_obeyed(mirror, texts, path, pauses, headers):
    mirror.faults[path].append(refuse(429, **headers))
    assert texts("pubmed") == TEXTS
    assert 500 < max(pauses) <= 600


@pytest.mark.parametrize("value", ["soon", "-5", "Thu, 01 Jan 1970 00:00:00 GMT", ""])
def test_useless_retry_after_leaves_the_back_off(mirror, texts, path, pauses, value):
    mirror.faults[path].append(refuse(429, Retry_After=value))
    assert texts("pubmed") == TEXTS
    assert len(pauses) == 1


@pytest.mark.parametrize(
    ("fault", "expected"),
    [(refuse(429, Retry_After="86400"), "24.0 hours"), (refuse(403), "WSI_CONTACT")],
)
def test_lasting_refusal_is_not_tried_again(mirror, texts, path, fault, expected):
    mirror.faults[path].append(fault)
    with pytest.raises(SourceError, match=expected):
        texts("pubmed")
    assert mirror.fetched() == [path]


@pytest.mark.parametrize("layout", ["export", "legacy", "pubmed"])
def test_wrong_checksum_is_fetched_again_and_then_named(mirror, texts, stored, path, layout):
    name = "pubmed" if layout == "pubmed" else "wikipedia"
    if layout != "pubmed":
        [path] = getattr(mirror, layout)("2026-10-01" if layout == "export" else "20261001", TEXTS)
    mirror.faults[path] += [garble] * 4
    with pytest.raises(SourceError, match=f"{path} did not match"):
        texts(name)
    assert stored(name) == []
    assert texts(name) == TEXTS


@pytest.mark.parametrize(("touch", "refetched"), [("cut", True), ("delete", True), ("date", False)])
def test_damaged_file_is_fetched_again(mirror, texts, stored, path, touch, refetched):
    texts("pubmed")
    [file] = stored("pubmed")
    {"cut": lambda: os.truncate(file, 20), "delete": file.unlink, "date": file.touch}[touch]()
    mirror.fetched()
    assert texts("pubmed") == TEXTS
    assert mirror.fetched() == [path] * refetched


def test_damage_that_leaves_the_dates_is_mended_after_it_shows(texts, stored, path, monkeypatch):
    for module in (holding, planning, updating):
        monkeypatch.setattr(module, "seal", lambda *_: "unchanged")
    texts("pubmed")
    os.truncate(stored("pubmed")[0], 40)
    with pytest.raises(SourceError, match="damaged"):
        texts("pubmed")
    assert texts("pubmed") == TEXTS


def test_disk_that_fills_up_is_named(texts, path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr("wsi_assets.sources.downloads.transfer._receive", full)
        with pytest.raises(SourceError, match=r"\.part cannot be written: No space"):
            texts("pubmed")
    assert texts("pubmed") == TEXTS


def test_requests_name_us_and_share_two_connections(mirror, wsi, texts, monkeypatch):
    for number in range(1, 13):
        mirror.pubmed("baseline", 26, number, {number: "A bass."})
    monkeypatch.setenv("WSI_CONTACT", "me@example.invalid")
    assert len(texts("pubmed")) == 12
    assert len({request.port for request in mirror.requests}) <= 2
    [agent] = {request.headers["User-Agent"] for request in mirror.requests}
    assert agent.startswith("wsi-assets/0.")
    assert "(me@example.invalid)" in agent
