from hypothesis import given, settings
from hypothesis import strategies as st

from wsi_assets.sources.passages import split_passages
from wsi_assets.substitutes.words import find_words


def test_paragraphs_end_at_blank_lines_and_after_unwrapped_lines():
    long = "word " * 50 + "end."
    text = f"A wrapped\nline.\n \n{long}\nLast."
    assert [p for _, p, _ in split_passages(text)] == ["A wrapped\nline.", long, "Last."]


@settings(derandomize=True, deadline=None)
@given(st.text("ab \n\t🐟").filter(str.strip))
def test_passages_join_to_the_document(text):
    passages = list(split_passages(text))
    assert "".join(passage + gap for _, passage, gap in passages) == text
    assert all(passage.strip() and text.startswith(passage, at) for at, passage, _ in passages)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["naïve", "🐟", "e\u0301", " ", "\n", "\r\n", "\u2028", "a" * 201]))
)
def test_a_words_offsets_in_its_passage_lead_back_into_the_document(parts):
    text = "".join(parts)
    found = []
    for offset, passage, _ in split_passages(text):
        words = find_words([passage])
        found += [
            text[offset + a : offset + b] for a, b in zip(words.start, words.end, strict=True)
        ]
    whole = find_words([text])
    assert found == [whole.forms[form] for form in whole.form]
