from collections import Counter

import pytest

from wsi_assets import pipeline
from wsi_assets.config import Home
from wsi_assets.errors import SourceError
from wsi_assets.sources.parsing import shard_of
from wsi_assets.store.stages import Build
from wsi_assets.store.tables import read_table


def article(pmid, text, version=1):
    abstract = f"<Abstract><AbstractText>{text}</AbstractText></Abstract>" if text else ""
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<ArticleTitle>Title</ArticleTitle>{abstract}</Article></MedlineCitation></PubmedArticle>"
    )


def deletion(*pmids):
    return f"<DeleteCitation>{''.join(f'<PMID>{pmid}</PMID>' for pmid in pmids)}</DeleteCitation>"


def read(wsi, *paths):
    wsi("add", "c", *paths, "--shards", 1)
    build = Build(Home.at(wsi.home), "c")
    build.materialise(pipeline.SOURCE_FILES)
    output = build.materialise(pipeline.CORPUS)
    rows = read_table(output / "passages.parquet").to_pylist()
    return {row["document_id"]: row["text"] for row in rows}, output.manifest.dropped


def test_later_files_revise_and_delete_earlier_ones(empty):
    files = [
        [article(n, "Old.") for n in (1, 2, 3, 4)] + [article(5, "Two.", 2), article(5, "One.")],
        [article(1, "New."), article(2, ""), deletion(3, 4, 99)],
        [article(4, "Back.")],
    ]
    (empty.home / "dump").mkdir()
    for number, records in enumerate(files):
        (empty.home / f"dump/pubmed26n{number + 9:04}.xml").write_text(
            f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"
        )
    texts, dropped = read(empty, empty.home / "dump")
    assert texts == {"1": "New.", "4": "Back.", "5": "Two."}
    assert dropped == {"replaced": 3, "withdrawn": 2}


def test_repeated_row_counts_once(empty):
    paths = [empty.write([{"id": "a", "text": "Same."}], name) for name in ("1.jsonl", "2.jsonl")]
    assert read(empty, *paths) == ({"a": "Same."}, {"duplicate": 1})


def test_one_id_with_two_texts_is_an_error(empty):
    paths = [empty.write([{"id": "a", "text": name}], name) for name in ("1.jsonl", "2.jsonl")]
    with pytest.raises(SourceError, match=r"1\.jsonl and .*2\.jsonl"):
        read(empty, *paths)


def test_small_ids_spread_and_a_days_pmids_do_not():
    assert set(Counter(shard_of(str(n), 5) for n in range(100)).values()) == {20}
    assert len({shard_of(str(n), 400) for n in range(39_000_000, 39_004_000)}) <= 5
