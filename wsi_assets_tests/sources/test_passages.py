from hypothesis import given, settings
from hypothesis import strategies as st

from wsi_assets.sources.passages import split_passages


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
