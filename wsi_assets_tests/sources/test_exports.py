import pytest

from wsi_assets.errors import SourceError
from wsi_assets.sources.abstracts import without_boilerplate
from wsi_assets.sources.discovery import discover
from wsi_assets.sources.document import Columns, Document
from wsi_assets.sources.parsing import parse_file

MEDLINE = """
PMID- 501
OWN - NLM
DP  - 2021 Spring
TI  - Where river bass
      spawn
LID - S0001 [pii]
LID - 10.1000/Bass.1 [doi]
AB  - Bass spawn on gravel, in
      "warm" water.
CI  - © 2021 Fish Press.
FAU - Lee, Ada
FAU - Roy, Ben
OAB - Le bar fraie.
JT  - Fish
SO  - Fish. 2021;1:2.

PMID- 502
OWN - NLM
DP  - 2020
TI  - A letter
SO  - Fish. 2020;1:1.
"""
RIS = """Provider: A library

TY  - JOUR
AU  - Lee, Ada
AU  - Roy, Ben
T1  - Where river bass spawn
T2  - Fish
PY  - 2021///
DO  - https://doi.org/10.1000/BASS.1
N2  - Bass spawn on gravel, in
"warm" water. © 2021 Fish Press.
C2  - 501
DB  - Scopus
ER  -

TY  - JOUR
TI  - A letter
AB  - [No abstract available]
ER  -
"""
WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AF Lee, Ada
   Roy, Ben
TI Where river bass
   spawn
SO Fish
ID GRAVEL
AB Bass spawn on gravel, in "warm" water. (C) 2021 Fish Press. All rights reserved.
PY 2021
DI 10.1000/bass.1
PM 501
UT WOS:000001
DA 2024-01-02
ER

PT J
TI A letter
UT WOS:000002
ER

EF"""
SCOPUS_TEXT = """Scopus
EXPORT DATE: 02 January 2024

Lee A., Roy B.
AUTHOR FULL NAMES: Lee, Ada (1); Roy, Ben (2)
1; 2
Where river bass spawn
(2021) Fish, 1 (2), pp. 3 - 4, Cited 0 times.
DOI: 10.1000/bass.1
https://www.scopus.com/inward/record.uri?eid=2-s2.0-1&partnerID=40

ABSTRACT: Bass spawn on gravel, in "warm" water. © 2021 Fish Press.
PUBMED ID: 501
DOCUMENT TYPE: Article
SOURCE: Scopus

Roy B.
A letter
(2020) Fish, 1 (1), pp. 1
ABSTRACT: [No abstract available]
SOURCE: Scopus
"""
SCOPUS_CSV = """Authors,Title,Year,Source title,DOI,Abstract,PubMed ID,EID
"Lee A.","Where river bass spawn",2021,"Fish",10.1000/bass.1,"Bass spawn on gravel, in \
""warm"" water. © 2021 Fish Press.",501,2-s2.0-1
"Roy B.","A letter",2020,"Fish",,"[No abstract available]",,2-s2.0-2
"""
WOS_TABS = """PT\tTI\tID\tAB\tPD\tPY\tDI\tPM\tUT
J\tWhere river bass spawn\tGRAVEL\tBass spawn on gravel, in "warm" water.\tJUN 14\t2021\t\
10.1000/bass.1\t501\tWOS:000001\t
J\t"Bass" and a letter\tGRAVEL\t\t\t2020\t\t\tWOS:000002\t
"""
WOS_CSV = """Article Title,Abstract,Publication Date,Publication Year,DOI,Pubmed Id,\
UT (Unique WOS ID)
Where river bass spawn,"Bass spawn on gravel, in ""warm"" water.",JUN 14,2021,10.1000/bass.1,501,\
WOS:000001
A letter,,,2020,,,WOS:000002
"""
EXPORTS = {
    "pubmed.nbib": MEDLINE,
    "pubmed-bass-set.txt": MEDLINE,
    "export.ris": RIS,
    "ris.txt": RIS,
    "retyped.ris": RIS.replace("  - ", "\u00a0\u00a0– "),
    "retyped.nbib": MEDLINE.replace("AB  - ", "AB\u00a0\u00a0– "),
    "savedrecs.txt": WEB_OF_SCIENCE,
    "scopus.txt": SCOPUS_TEXT,
    "scopus.csv": SCOPUS_CSV,
    "tabs.txt": WOS_TABS,
    "savedrecs.csv": WOS_CSV,
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_kind_of_export_gives_the_same_work(write, read, name, line_end):
    work, letter = read(write(name, "\ufeff" + EXPORTS[name].replace("\n", line_end)))
    assert (work.id, work.title, work.date) == ("501", "Where river bass spawn", "2021")
    assert work.text == 'Bass spawn on gravel, in "warm" water.'
    assert "doi:10.1000/bass.1" in work.keys
    assert letter.dropped in ("no_abstract", "placeholder_abstract")


@pytest.mark.parametrize("name", ["pubmed.nbib", "export.ris", "savedrecs.txt"])
def test_tagged_exports_keep_authors_and_journal_even_when_joined(write, read, name):
    fields = {"authors": "Lee, Ada; Roy, Ben", "journal": "Fish", "doi": "10.1000/bass.1"}
    documents = read(write(name, f"\ufeff{EXPORTS[name]}\n" * 2))
    assert [document.fields for document in documents[::2]] == [fields, fields]


@pytest.mark.parametrize("name", ["pubmed.nbib", "export.ris", "savedrecs.txt", "scopus.txt"])
def test_an_export_that_stops_inside_a_record_fails_by_name(write, read, name):
    with pytest.raises(SourceError, match=f"{name} is cut short"):
        read(write(name, EXPORTS[name].partition("letter")[0]))


def test_what_is_dropped_is_counted(write, tmp_path):
    [file] = discover([write("scopus.csv", SCOPUS_CSV)]).files
    dropped = parse_file(tmp_path / "data", file, [], Columns(), 1).manifest.dropped
    assert dropped == {"placeholder_abstract": 1, "copyright_ending": 1}


def test_named_columns_apply_to_an_exported_table(write, read):
    documents = read(write("scopus.csv", SCOPUS_CSV), text="title", id="eid")
    assert (documents[1].id, documents[1].text) == ("2-s2.0-2", "A letter")


@pytest.mark.parametrize(
    ("abstract", "text"),
    [
        ("AIM: We ask. MAIN RESULTS: It works.", "We ask.\n\nIt works."),
        ("DNA: a history.", "DNA: a history."),
    ],
)
def test_medline_sections_become_paragraphs(write, read, abstract, text):
    assert read(write("a.nbib", f"PMID- 1\nAB  - {abstract}\n"))[0].text == text


@pytest.mark.parametrize(
    "ending",
    [
        "© The Author(s) 2020. Licensed for reuse by anyone who asks.",
        "Copyright © 2020 Fish Press. All rights reserved.",
        "Copyright 2020 Fish Press, Ltd.",
        "Crown Copyright (c) 2020 Published by Fish Press.",
        "Published by Fish Press on behalf of the Bass Society.",
        "This article is protected by copyright. All rights reserved.",
        "(PsycInfo Database Record (c) 2020 APA, all rights reserved).",
    ],
)
def test_a_copyright_ending_is_cut(ending):
    assert without_boilerplate(Document("1", f"Bass swim. {ending}")).text == "Bass swim."


@pytest.mark.parametrize(
    "text",
    [
        "We study law. Copyright protects songs, and all rights reserved by their writers.",
        "We read a novel. Published by Lee in 1901, it changed how anglers wrote.",
        "We used the BassScore© scale in trials.",
        "© 2016 Fish Press. Bass spawn on gravel in warm water.",
        "We counted: (a) pike. (c) 2000 bass were found upstream.",
        "No abstract theory explains why bass swim.",
    ],
)
def test_the_authors_own_words_stay(text):
    assert without_boilerplate(Document("1", text)) == Document("1", text)


@pytest.mark.parametrize(
    "text", ["No abstract.", "Abstract not available", "n/a", "-", "No abstract. © 2020 Fish Press"]
)
def test_a_placeholder_is_no_abstract(text):
    assert without_boilerplate(Document("1", text)).dropped == "placeholder_abstract"
