import bz2
import gzip
import lzma
import random
from compression import zstd

import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources import streams

COMPRESSORS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}
TABLE = ("id,text\n" + "".join(f"{n},Bass number {n * n}\n" for n in range(200))).encode()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compression_is_recognised_by_content(write, read, suffix):
    packed = COMPRESSORS[suffix].compress(TABLE)
    plain = read(write("plain.csv", TABLE))
    assert read(write(f"a.csv.{suffix.upper()}", packed)) == plain
    assert read(write("unnamed.csv", packed)) == plain
    assert read(write(f"unpacked.csv.{suffix}", TABLE)) == plain


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_half_a_download_is_an_error_that_names_it(write, read, suffix):
    packed = COMPRESSORS[suffix].compress(TABLE)
    with pytest.raises(SourceError, match=rf"half\.csv\.{suffix} is cut short"):
        read(write(f"half.csv.{suffix}", packed[: len(packed) // 2]))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_damaged_later_stream_is_an_error(write, read, suffix):
    content = COMPRESSORS[suffix].compress(TABLE) + random.Random(0).randbytes(300_000)
    with pytest.raises(SourceError, match="damaged"):
        read(write(f"a.csv.{suffix}", content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.xml.bz2", b"<!DOCTYPE html><html>Not found</html>"),
        ("pubmed26n0001.xml.gz", b""),
        ("reply.xml", b"<PubmedArticleSet><PubmedArticle>"),
        ("a.parquet", b"PAR1\x15 and no more"),
    ],
)
def test_a_broken_file_in_a_folder_is_an_error_not_a_smaller_corpus(write, read, name, content):
    write("good.txt", "Bass")
    with pytest.raises(SourceError, match=f"{name} is cut short"):
        read(write(name, content).parent)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(write, read, encoding):
    with pytest.raises(SourceError, match="not UTF-8"):
        read(write("a.csv", "text\ncafé au lait\n".encode(encoding)))


@pytest.mark.parametrize(
    ("name", "start", "piece"),
    [
        ("a.txt", "", "a\n"),
        ("a.jsonl", '{"text":"', "a"),
        ("a.csv", 'id,text\n1,"', "a\n"),
        ("a.xml", "<mediawiki><page>", "<a/>"),
        ("wiki_00", '<doc id="1">\n', "a\n"),
    ],
)
def test_a_record_past_the_limit_is_refused(write, read, monkeypatch, name, start, piece):
    monkeypatch.setattr(streams, "MAX_RECORD", 1000)
    with pytest.raises(SourceError, match="more than 1,000 characters"):
        read(write(name, start + piece * 2000).parent)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_changed_byte_is_an_error(write, read, suffix):
    options = {"options": {zstd.CompressionParameter.checksum_flag: 1}} if suffix == "zst" else {}
    packed = bytearray(COMPRESSORS[suffix].compress(TABLE, **options))
    packed[len(packed) // 2] ^= 1
    with pytest.raises(SourceError, match=rf"a\.csv\.{suffix}"):
        read(write(f"a.csv.{suffix}", bytes(packed)))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_file_that_unpacks_without_end_is_refused(write, read, suffix):
    pack = COMPRESSORS[suffix].compress
    content = pack(b"<mediawiki>") + pack(b" " * 1_000_000) * 45
    with pytest.raises(SourceError, match="more than 200 times its size"):
        read(write(f"a.xml.{suffix}", content))
