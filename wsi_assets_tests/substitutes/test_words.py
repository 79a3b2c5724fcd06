import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsi_assets.substitutes.languages import build_lexicon
from wsi_assets.substitutes.words import find_words


def spelled(*texts):
    words = find_words(texts)
    return [words.forms[form] for form in words.form]


def test_words_keep_accents_and_negations():
    text = "Horse-drawn cafe\u0301s won’t❤️serve Zoë's p53_x"
    assert spelled(text) == [
        "Horse",
        "drawn",
        "cafe\u0301s",
        "won’t",
        "serve",
        "Zoë",
        "s",
        "p53",
        "x",
    ]


def test_only_a_capital_inside_a_sentence_suggests_a_name():
    words = find_words(["Apple sued Apple. “Apple pie”, said an apple", "Apple"])
    assert words.case.tolist() == [0, -1, 1, 0, -1, -1, -1, -1, 0]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text() | st.text("nt' é𝒳\n"), max_size=4))
def test_offsets_give_back_each_word(texts):
    words = find_words(texts)
    spans = zip(words.text, words.start, words.end, strict=True)
    assert [texts[text][start:end] for text, start, end in spans] == spelled(*texts)
    assert [word for text in texts for word in spelled(text)] == spelled(*texts)


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        *{"caught": "catch", "Mice": "mouse", "taxes": "tax", "making": "make"}.items(),
        *{"WHO": "who", "AIDS": "aids", "aids": "aid", "cafe\u0301": "café"}.items(),
        *{"Mars": "mars", "mars": "mar", "United": "united", "Romans": "roman"}.items(),
        *((word, word) for word in ["saw", "rose", "ground", "building", "number", "data"]),
        *((word, word) for word in ["well", "back", "call", "mine", "may", "p53"]),
        *((word, None) for word in ["The", "who", "does", "won't", "x", "1984", "21st"]),
    ],
)
def test_lemma(lexicon, word, lemma):
    assert lexicon.lemma(word) == lemma


def test_keep_words_and_stop_words():
    lexicon = build_lexicon("en", keep_words=["Over"], stop_words=["patient"])
    assert [lexicon.lemma(word) for word in ("over", "Patients")] == ["over", None]
