import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsi_assets.sources.wikitext import clean_wikitext

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("a bank {{convert|3|km|mi}} long", "a bank 3 km long"),
        ("{{convert|3|to|5|km|mi|abbr=on}} or {{cvt|6|ft|2|in|m}}", "3 to 5 km or 6 ft 2 in"),
        ("{{lang|fr|banc}} {{lang-de|Bank}}", "banc Bank"),
        ("{{Nowrap|[[Bank (geography)|river bank]]}}", "river bank"),
        ("{{nowrap|1={{lang|fr|banc}}}}", "banc"),
        ("some {{formatnum:1200}}", "some 1200"),
        ("{{birth date|1901|2|3|df=y}}", "3 February 1901"),
        ("{{As of|2010|5}}, it ran.", "As of May 2010, it ran."),
        ("He said:{{quote|text=Go on.|author=Lee}}", "He said:\n\nGo on."),
        ("{{Infobox\n|a={{b|c}}\n\n|d=e}}\nSeals{{citation needed}} swim.", "Seals swim."),
    ],
)
def test_templates_inside_sentences_keep_their_words(wikitext, prose):
    assert clean_wikitext(wikitext) == prose


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("Orla ({{IPA|x}}; {{efn|y}}) is", "Orla is"),
        ("Orla ({{IPA|x}}; born 1950)", "Orla (born 1950)"),
        ("Orla (born 1950, {{efn|y}}) calls f()", "Orla (born 1950) calls f()"),
        ("[[File:a.jpg|thumb|A [[seal]] pup]]Seals swim.[[Category:Seals]]", "Seals swim."),
        ("[[image:a.png|[http://a.invalid b]]]Seals swim.[[de:Robbe]]", "Seals swim."),
        ("[[Crane (bird)|crane]]s in [[Rome: A History]]", "cranes in Rome: A History"),
        ("See [http://a.invalid the site][http://b.invalid].", "See the site."),
        ("Bats<ref name=a/> fly<!-- }} --> far.<ref>Lee</ref>", "Bats fly far."),
        ("'''Bold''' and ''Jaws''{{'s}} end", "Bold and Jaws's end"),
        ("H<sub>2</sub>O&nbsp;is<br/>wet, x<y and y>z", "H2O is wet, x<y and y>z"),
        ("Type <nowiki>{{a}}</nowiki> here", "Type {{a}} here"),
        ("If <math>n</math> is <math>\\frac{1}{{2}}</math> odd", "If n is odd"),
        ("A lone &#xD800; half", "A lone \ufffd half"),
    ],
)
def test_inline_markup_leaves_only_what_a_reader_sees(wikitext, prose):
    assert clean_wikitext(wikitext) == prose


def test_tables_headings_and_lists_never_join_a_sentence():
    page = (
        "One\ntwo.\n{|\n|a\n{|\n|b\n|}\nstill a cell\n|}\n== Fish ==\nThree.\n* bass\n* pike\n"
        "* The bass is a fish of rivers.\n'''Birds'''\n\nFour.\n== References ==\n=== Old ===\n"
        "* Lee, A. The long book of the bass.\n== Later ==\n# The pike is a fish of lakes."
    )
    assert clean_wikitext(page).split("\n\n") == [
        "One two.",
        "Three.",
        "The bass is a fish of rivers.",
        "Four.",
        "The pike is a fish of lakes.",
    ]


@pytest.mark.parametrize("broken", ["{{cite web|x", "[[File:a.jpg|x", "<!-- x", "\n{|\n|x", "}}"])
def test_unclosed_markup_costs_at_most_its_paragraph(broken):
    assert clean_wikitext(f"One. {broken}\n\nTwo.<ref>a</ref>") == "One.\n\nTwo."


@pytest.mark.parametrize(
    "piece", ["[[a|", "{{", "<ref ", "<ref>", "<!--", "[http://a ", " (,", "\n{|", "'", "&"]
)
def test_a_flood_of_openings_finishes(piece):
    assert clean_wikitext(f"One.\n\n{piece * 50_000}\n\nTwo.").startswith("One.")


def test_very_deep_nesting_finishes():
    assert clean_wikitext("{{nowrap|a " * 20_000 + "}}" * 20_000 + "end").endswith("end")


words = st.sampled_from(["bass", "river", "naïve", "Orla"]).map(lambda word: (word, [word]))
SHOWN = ["{{nowrap|%s}}", "[[Target|%s]]", "{{lang|fr|%s}}", "<span id=a>%s</span>"]
HIDDEN = ["{{cite|a=%s}}", "[[File:a.jpg|thumb|%s]]"]


def wrapped(inner):
    def wrap(pattern, parts):
        shown = [word for _, part in parts for word in part] if pattern in SHOWN else []
        return pattern % " ".join(markup for markup, _ in parts), shown

    return st.builds(wrap, st.sampled_from(SHOWN + HIDDEN), st.lists(inner, min_size=1, max_size=3))


@seeded
@given(st.recursive(words, wrapped, max_leaves=8))
def test_any_nesting_gives_exactly_the_visible_words(case):
    markup, shown = case
    assert clean_wikitext(f"Start {markup} end").split() == ["Start", *shown, "end"]


FRAGMENTS = [
    *("{{", "}}", "[[", "]]", "{|", "|}", "|", "=", "\n", "''", "<ref>", "</ref>", "<!--", "-->"),
    *("{{convert|", "{{frac|", "{{birth date|", "{{val|", "(", ")", ":", "*", " ", "a", "2", "²"),
]


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_broken_markup_never_harms_the_text_before_it(soup):
    paragraphs = clean_wikitext(f"One.\n\n{soup}").split("\n\n")
    assert paragraphs[0] == "One."
    assert all(paragraph and paragraph == " ".join(paragraph.split()) for paragraph in paragraphs)
