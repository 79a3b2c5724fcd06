import textwrap

import pytest

PARAGRAPHS = [
    "The bass rose from the weeds at the foot of the old mill race and took the fly before the "
    "angler had seen it, then ran for the far bank where the willows hang low over the water.",
    "In the evening he played the bass in a band that met above the bank, and nobody who heard "
    "them through the open window would have guessed how he had spent the long afternoon.",
]


@pytest.mark.parametrize(
    "lines",
    [
        PARAGRAPHS,
        ["He caught a bass in the river.", "She plays the bass in a band.", "The bank shut early."],
        ["Anglers land a record bass in the lake", "Bank raises its rates for a third time"] * 2,
    ],
)
def test_each_line_of_a_named_file_is_a_document(write, read, lines):
    documents = read(write("a.txt", "\ufeff" + "\r\n".join(lines) + "\r\n\r\n"))
    assert [document.text for document in documents] == lines


@pytest.mark.parametrize("width", [40, 72])
def test_hard_wrapped_prose_gives_a_document_a_paragraph(write, read, width):
    text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert [document.text for document in read(write("a.txt", text))] == PARAGRAPHS


def test_a_file_in_a_folder_is_one_document_named_by_its_path(write, read, tmp_path):
    write("letters/a.TXT", "One.\n\nTwo.\n")
    write("letters/b.txt", "")
    assert [(document.id, document.text, document.dropped) for document in read(tmp_path)] == [
        ("letters/a.TXT", "One.\n\nTwo.", None),
        ("letters/b.txt", "", "empty"),
    ]
