"""Checks against the publishers' own files, in the folder that WSI_TEST_DATA names."""

import html
import os
import re
from collections import Counter
from pathlib import Path

import pytest

DATA = Path(os.environ.get("WSI_TEST_DATA", ""))
MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|\||''|==|</?[a-z][^>]*>|&#?\w+;|\[http|\([ ;,]*\)")
WORD = re.compile(r"[^\W\d_]+")

pytestmark = pytest.mark.skipif("WSI_TEST_DATA" not in os.environ, reason="needs WSI_TEST_DATA")


def test_hardly_any_wikipedia_paragraph_keeps_markup(read):
    documents = read(DATA / "wikipedia-xml/multistream")
    paragraphs = [part for document in documents for part in document.text.split("\n\n")]
    assert len(documents) == 206
    assert len(paragraphs) > 5000
    assert sum(bool(MARKUP.search(part)) for part in paragraphs) < 0.002 * len(paragraphs)


def test_less_prose_is_lost_than_wikiextractor_loses(read):
    pytest.importorskip("wikiextractor")
    from benchmarks.reading import wikiextractor_pages

    only_ours = only_theirs = 0
    for path in (DATA / "wikipedia-xml").glob("*.bz2"):
        texts = {document.id: document.text for document in read(path)}
        for page_id, paragraphs in wikiextractor_pages(path):
            ours = Counter(WORD.findall(texts[page_id]))
            theirs = Counter(WORD.findall(html.unescape(" ".join(paragraphs))))
            only_ours += (ours - theirs).total()
            only_theirs += (theirs - ours).total()
    assert 0 < only_theirs < only_ours / 4


def test_every_record_of_a_pubmed_update_is_accounted_for(read):
    documents = read(DATA / "pubmed-xml/cuts/last-20-with-deletecitation.xml.gz")
    reasons = Counter(document.dropped for document in documents)
    assert reasons == {None: 7, "no_abstract": 13, "deleted": 20}


def test_one_table_in_three_formats_gives_the_same_documents(read):
    stem = DATA / "own-text/Kitchenham_2010"
    documents = read(Path(f"{stem}.csv"))[:300]
    assert read(Path(f"{stem}-first-300.tsv")) == documents
    assert read(Path(f"{stem}-first-300.jsonl")) == documents
    assert len(read(Path(f"{stem}-first-300.txt"))) == 297
