import gzip
import pickle

import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources.discovery import discover, estimate_text_bytes, list_files

DUMP = "<mediawiki></mediawiki>"
PUBMED = "<PubmedArticleSet></PubmedArticleSet>"


def names(*paths):
    return [file.name for file in discover(paths).files]


def test_hidden_files_results_and_repeats_are_not_listed(write, tmp_path):
    kept = write("in/a.txt", "a")
    for name in (".git/b.txt", "in/.c.txt", "data/d.txt"):
        write(name, "a")
    (tmp_path / "in/loop").symlink_to(tmp_path)
    assert list_files([tmp_path, kept], skip=tmp_path / "data") == [kept]


def test_a_missing_path_or_a_folder_without_text_is_an_error(write, tmp_path):
    with pytest.raises(SourceError, match="does not exist"):
        list_files([tmp_path / "typo"])
    with pytest.raises(SourceError, match="has no files"):
        list_files([tmp_path])
    write("a.png", b"\x89PNG\0")
    with pytest.raises(SourceError, match="No corpus files"):
        discover([tmp_path])


def test_companion_files_are_skipped_with_a_reason(write, tmp_path):
    write("a.txt", "Bass")
    others = [
        *("README.txt", "SOURCE.md", "LICENSE", "wsi.toml", "a.xml.gz.md5", "SHA256SUMS", "a.jpg"),
        "enwiki-20260101-pages-articles-multistream-index2.txt-p5p9.bz2",
    ]
    paths = {str(write(name, "700:5:Rome: A History")) for name in others}
    found = discover([tmp_path])
    assert [file.name for file in found.files] == ["a.txt"]
    assert set(found.skipped) == paths


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "1. Fish. 2021;1:2.\n\nBass.\n\nPMID: 5\n", 'the format "PubMed"'),
        ("a.ris", "<html>Sign in</html>", "cut short or damaged"),
        ("a.parquet.gz", gzip.compress(b"PAR1\x15"), "Unpack it first"),
        ("a.xlsx", "PK\0", "CSV UTF-8"),
        ("a.json", '[\n{"text": "a"}]', "one object a line"),
        ("a.xml", "<catalog/>", "not in a supported format"),
        ("a.xml.gz.part", "x", "unfinished download"),
    ],
)
def test_a_named_file_of_another_kind_is_refused(write, name, content, message):
    with pytest.raises(SourceError, match=message):
        discover([write(name, content)])


def test_parts_are_ordered_by_page_and_other_copies_are_skipped(write, tmp_path):
    stem = "enwiki-20260101-pages-articles"
    parts = [f"{stem}{part}" for part in ("2.xml-p50p90", "2.xml-p91p99", "10.xml-p100p200")]
    for name in parts:
        write(name, DUMP)
    write(f"{stem}.xml", DUMP + " " * 40)
    write(f"{stem}-multistream.xml", DUMP + " " * 45)
    assert names(tmp_path) == parts
    assert names(*(tmp_path / name for name in reversed(parts))) == parts


def test_a_whole_dump_wins_over_a_few_of_its_parts(write, tmp_path):
    write("enwiki-latest-pages-articles1.xml-p1p9", DUMP)
    whole = write("enwiki-latest-pages-articles.xml", DUMP + " " * 100)
    assert names(tmp_path) == [whole.name]


def test_dumps_of_two_wikis_are_not_mixed(write, tmp_path):
    write("enwiki-latest-pages-articles.xml", DUMP)
    write("simplewiki-latest-pages-articles.xml", DUMP)
    with pytest.raises(SourceError, match="enwiki and simplewiki"):
        discover([tmp_path])


def test_pubmed_files_follow_their_numbers_within_the_newest_baseline(write, tmp_path):
    for name in ("updates/pubmed26n0900.xml", "base/pubmed26n0001.xml", "base/pubmed25n1500.xml"):
        write(name, PUBMED)
    assert names(tmp_path / "updates", tmp_path / "base") == [
        "pubmed26n0001.xml",
        "pubmed26n0900.xml",
    ]


def test_one_name_in_two_folders_gives_two_names(write):
    folders = [write(f"{year}/a.txt", "Bass").parent for year in (2020, 2021)]
    assert names(*folders) == ["a.txt", "2021/a.txt"]


def test_only_publishers_files_revise_and_all_can_be_sent_to_workers(write):
    files = discover([write("a.xml", PUBMED), write("a.csv", "text\na\n")]).files
    assert [file.revises for file in pickle.loads(pickle.dumps(files))] == [True, False]


def test_the_size_estimate_allows_for_compression(write):
    packed = write("a.txt.gz", gzip.compress(b"Bass"))
    assert estimate_text_bytes(discover([write("a.txt", "Bass")]).files) == 4
    assert estimate_text_bytes(discover([packed]).files) > packed.stat().st_size
