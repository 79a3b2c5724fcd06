import pytest

from wsi_assets.sources.document import DELETED


def article(abstract, title="T", date="<Year>2021</Year>", version=1):
    return f"""<PubmedArticle><MedlineCitation><PMID Version="{version}">5</PMID><Article>
    <Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue></Journal>
    <ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}</Abstract></Article>
    <OtherAbstract><AbstractText>Autre.</AbstractText></OtherAbstract>
    <CommentsCorrections><PMID>6</PMID></CommentsCorrections></MedlineCitation></PubmedArticle>"""


@pytest.fixture
def records(write, read):
    def records(body, doctype=""):
        return read(write("reply.xml", f"{doctype}<PubmedArticleSet>{body}</PubmedArticleSet>"))

    return records


def test_inline_tags_and_formulas_keep_the_text_around_them(records):
    abstract = """<AbstractText><i>a</i> <b>b</b> p &lt; 0.1 at <mml:math xmlns:mml="m">
        <mml:mi>x</mml:mi> <mml:mn>2</mml:mn> </mml:math> rate</AbstractText>"""
    [document] = records(article(abstract, title="CO<sub>2</sub> in <i>Mus</i> cells"))
    assert (document.title, document.text) == ("CO2 in Mus cells", "a b p < 0.1 at x2 rate")


def test_sections_become_paragraphs_without_labels_or_notices(records):
    abstract = """<AbstractText Label="AIM">We ask.</AbstractText><AbstractText Label="X"/>
        <AbstractText Label="RESULT">It works.</AbstractText>
        <CopyrightInformation>Ours.</CopyrightInformation>"""
    assert records(article(abstract))[0].text == "We ask.\n\nIt works."


def test_versions_and_deletions_are_reported_in_order(records):
    deletion = '<DeleteCitation><PMID Version="1">5</PMID><PMID>9</PMID></DeleteCitation>'
    documents = records(article("", version=2) + deletion + "<PubmedArticle/>")
    assert [(document.id, document.version, document.dropped) for document in documents] == [
        ("5", 2, "no_abstract"),
        ("5", 1, DELETED),
        ("9", 1, DELETED),
        ("reply.xml, record 3", 0, "malformed"),
    ]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("<Year>2021</Year><Month>Jun</Month><Day>07</Day>", "2021-06-07"),
        ("<Year>2021</Year><Season>Spring</Season>", "2021"),
        ("<MedlineDate>1998 Dec-1999 Jan</MedlineDate>", "1998"),
        ("", None),
    ],
)
def test_dates_are_as_precise_as_the_record(records, written, date):
    assert records(article("", date=written))[0].date == date


def test_books_are_read(records):
    [book] = records(
        """<PubmedBookArticle><BookDocument><PMID>8</PMID><Book><BookTitle>Fish</BookTitle></Book>
        <Abstract><AbstractText>Bass.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""
    )
    assert (book.id, book.title, book.text) == ("8", "Fish", "Bass.")


def test_neither_the_dtd_nor_an_external_entity_is_loaded(records, write):
    dtd, other = write("broken.dtd", "not a DTD"), write("other.txt", "elsewhere")
    doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd}" [<!ENTITY e SYSTEM "{other}">]>'
    [document] = records(article("<AbstractText>Bass &e;</AbstractText>"), doctype)
    assert document.text.startswith("Bass")
    assert "elsewhere" not in document.text


def test_a_remote_dtd_is_not_needed(records):
    doctype = '<!DOCTYPE PubmedArticleSet SYSTEM "https://example.invalid/p.dtd">'
    assert records(article("<AbstractText>Bass.</AbstractText>"), doctype)[0].text == "Bass."


def test_placeholders_and_copyright_endings_go_here_too(records):
    texts = ("Not available.", "Bass swim. © 2021 Fish Press.")
    first, second = records("".join(article(f"<AbstractText>{t}</AbstractText>") for t in texts))
    assert (first.dropped, second.text) == ("placeholder_abstract", "Bass swim.")
