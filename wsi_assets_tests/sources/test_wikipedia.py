import bz2
import json

import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources import xml_records

FOOTER = "</mediawiki>"


def header(version="0.11"):
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/">'


def page(id, title="Bass", text="A [[fish]].", extra="<ns>0</ns>"):
    revision = f"<revision><id>99</id><text>{text}</text></revision>"
    return f"<page><title>{title}</title>{extra}<id>{id}</id>{revision}</page>"


@pytest.mark.parametrize("version", ["0.10", "0.11"])
def test_articles_are_read_and_other_pages_are_counted(write, read, version):
    pages = [
        page(1, extra='<ns>0</ns><redirect title="B"/>'),
        page(2, text="#ReDirect [[B]]"),
        page(3, extra="<ns>4</ns>"),
        page(4, text=""),
        page(5, "Rome: A History"),
    ]
    documents = read(write("dump", header(version) + "".join(pages) + FOOTER))
    reasons = ["redirect", "redirect", "other_namespace", "empty", None]
    assert [document.dropped for document in documents] == reasons
    last = documents[-1]
    assert (last.id, last.title, last.text) == ("5", "Rome: A History", "A fish.")


def test_a_self_closed_text_leaves_the_next_page_unharmed(write, read):
    empty = page(1).replace("<text>A [[fish]].</text>", '<text bytes="0"/>')
    documents = read(write("a.xml", header() + empty + page(2) + FOOTER))
    assert [(each.dropped, each.text) for each in documents] == [("empty", ""), (None, "A fish.")]


def test_pages_are_whole_wherever_a_chunk_ends(write, read, monkeypatch):
    path = write("a.xml", header() + "\n".join(page(n, text="Naïve.") for n in range(9)) + FOOTER)
    for size in range(len(header()), 300):
        monkeypatch.setattr(xml_records, "_CHUNK_BYTES", size)
        assert [(each.id, each.text) for each in read(path)] == [
            (f"{n}", "Naïve.") for n in range(9)
        ]


def test_old_dumps_tell_namespaces_by_title(write, read):
    titles = ["Talk:Bass", "User talk:Lee", "Rome: A History"]
    pages = "".join(page(n, title, extra="") for n, title in enumerate(titles))
    documents = read(write("old.xml", header("0.3") + pages + FOOTER))
    assert [document.title for document in documents if not document.dropped] == titles[2:]


def test_a_wikis_own_namespace_names_are_used(write, read):
    site = '<siteinfo><namespaces><namespace key="14">Kategorie</namespace></namespaces></siteinfo>'
    pages = page(1, "Kategorie:Fisch", extra="") + page(2, text="Barsch.[[Kategorie:Fisch]]")
    documents = read(write("de.xml", header("0.3") + site + pages + FOOTER))
    assert [document.text for document in documents] == ["", "Barsch."]


def test_every_stream_is_read_and_a_cut_between_streams_is_an_error(write, read):
    streams = [bz2.compress(part.encode()) for part in (header(), page(1), page(2), FOOTER)]
    assert len(read(write("a.xml-p1p2.bz2", b"".join(streams)))) == 2
    with pytest.raises(SourceError, match=r"cut\.xml\.bz2 is cut short"):
        read(write("cut.xml.bz2", b"".join(streams[:2])))


DOCS = """<doc id="7" url="https://a.invalid/wiki?curid=7" title="Q&amp;A">
Q&A

A Q&A<br>has formula_3 parts ().

It ends.
</doc>
<doc id="8" url="https://a.invalid/wiki?curid=8" title="Bare">
Bare

</doc>
"""


def test_both_forms_of_wikiextractor_output_give_the_same_documents(write, read):
    records = [
        {"id": "7", "url": "?curid=7", "title": "Q&A", "text": "A Q&amp;A has parts.\nIt ends."},
        {"id": "8", "url": "?curid=8", "title": "Bare", "text": "Bare\n\n"},
    ]
    documents = read(write("AA/wiki_00", DOCS))
    assert documents == read(write("AB/wiki_00", "\n".join(map(json.dumps, records))))
    assert [(document.title, document.text, document.dropped) for document in documents] == [
        ("Q&A", "A Q&A has parts.\n\nIt ends.", None),
        ("Bare", "", "empty"),
    ]


def test_wikiextractor_output_that_stops_inside_a_document_is_an_error(write, read):
    with pytest.raises(SourceError, match="wiki_00 is cut short"):
        read(write("wiki_00", DOCS[:-8]))
