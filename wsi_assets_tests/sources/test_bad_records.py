import json

import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources.discovery import discover
from wsi_assets.sources.document import Columns
from wsi_assets.sources.parsing import SET_ASIDE, parse_file


def page(text, id=1):
    return f"<page><ns>0</ns><id>{id}</id><revision><text>{text}</text></revision></page>\n"


def citation(text):
    abstract = f"<Article><Abstract><AbstractText>{text}</AbstractText></Abstract></Article>"
    return f"<PubmedArticle><PMID>1</PMID>{abstract}</PubmedArticle>"


# For each file: its opening, a good record, and its closing.
FRAMES = {
    "wiki.xml": ("<mediawiki>", page("Bass."), "</mediawiki>"),
    "pubmed.xml": ("<PubmedArticleSet>", citation("Bass."), "</PubmedArticleSet>"),
    "wiki_00": ("", '<doc id="1" title="A">\nBass.\n</doc>\n', ""),
    "a.jsonl": ("", '{"text": "Bass."}\n', ""),
    "a.csv": ("id,text\n", "1,Bass.\n", ""),
    "a.ris": ("", "TY  - JOUR\nAB  - Bass.\nER  - \n", ""),
    "a.nbib": ("", "PMID- 1\nOWN - NLM\nAB  - Bass.\n\n", ""),
    "wos.txt": ("FN Clarivate\nVR 1.0\n", "PT J\nAB Bass.\nER\n\n", "EF"),
}
FAULTS = [
    ("wiki.xml", page("odd & even"), "not well-formed"),
    ("wiki.xml", page("odd \x01"), "not well-formed"),
    ("wiki.xml", page("odd \udcff"), "not well-formed"),
    ("wiki.xml", page("odd").replace("</page>", ""), "not well-formed"),
    ("wiki.xml", page("odd", id=""), "has no id"),
    ("wiki.xml", page("odd " * 2_600_000), "not well-formed"),
    ("pubmed.xml", citation("odd <i>one"), "not well-formed"),
    ("pubmed.xml", citation("odd" + "<i>" * 300 + "</i>" * 300), "depth"),
    ("wiki_00", '<doc id="2" title="B">\nodd\n', "no </doc>"),
    ("wiki_00", "odd\n</doc>\n", "outside any <doc>"),
    ("a.jsonl", '{"text": "odd\n', "not JSON"),
    ("a.jsonl", '{"text": "odd \udcff"}\n', "not UTF-8"),
    ("a.jsonl", '{"odd":' * 101 + "1" + "}" * 101 + "\n", "more than 100 deep"),
    ("a.jsonl", '{"odd":' * 50_000 + "1" + "}" * 50_000 + "\n", "more than 100 deep"),
    ("a.csv", "2,odd, even\n", "3 cells"),
    ("a.csv", '2,"odd" one\n', "inside quotes"),
    ("a.ris", "TY  - JOUR\nAB  - odd\n", "no ER"),
    ("a.ris", "AB  - odd\nER  - \n", "no TY"),
    ("a.nbib", "OWN - NLM\nAB  - odd\n\n", "no PMID"),
    ("wos.txt", "PT J\nAB odd\n\n", "no ER"),
]


@pytest.mark.parametrize(("name", "bad", "cause"), FAULTS, ids=lambda value: ascii(value[:12]))
def test_one_bad_record_is_set_aside_and_its_neighbours_are_read(write, read, name, bad, cause):
    opening, good, closing = FRAMES[name]
    path = write(name, (opening + good + bad + good + closing).encode(errors="surrogateescape"))
    assert [document.text for document in read(path)] == ["Bass.", "", "Bass."]

    output = parse_file(path.parent / "data", discover([path]).files[0], [], Columns(), 2)
    assert output.manifest.dropped == {"malformed": 1}
    kept = json.loads((output / SET_ASIDE).read_bytes())
    assert kept["file"] == name
    assert cause in kept["cause"]
    assert "odd" in kept["content"]
    assert "Bass" not in kept["content"]


def test_a_file_with_many_bad_records_is_an_error_that_gives_the_first(write, read):
    pages = page("Bass.") * 50 + page("a & b") * 11
    with pytest.raises(SourceError, match=r"a\.xml, page 51, is not well-formed.*11 of its 61"):
        read(write("a.xml", f"<mediawiki>{pages}</mediawiki>"))


@pytest.mark.parametrize("name", ["wiki.xml", "pubmed.xml", "wos.txt"])
def test_a_file_with_a_closing_line_fails_by_name_wherever_it_is_cut(write, read, name):
    opening, good, closing = FRAMES[name]
    whole = opening + good * 2 + closing
    for end in range(len(opening), len(whole)):
        with pytest.raises(SourceError, match=f"{name} is cut short"):
            read(write(name, whole[:end]))
