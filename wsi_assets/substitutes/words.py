"""Finding the words of many texts at once."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wsi_assets.store.tables import expand_ranges

_SENTENCE_ENDS = [ord(mark) for mark in ".!?:\n"]
_UTF8_LIMITS = np.array([0, 0x80, 0x800, 0x10000], np.uint32)
_UNSEEN = -1
_in_word = np.full(sys.maxunicode + 1, _UNSEEN, np.int8)


@dataclass(frozen=True)
class Words:
    """Word `i` is `texts[text[i]][start[i]:end[i]]`, which equals `forms[form[i]]`."""

    text: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    form: NDArray[np.int32]
    forms: list[str]
    case: NDArray[np.int8]
    """1 for a capital inside a sentence, 0 for one that opens it, and -1 for none."""


def find_words(texts: Sequence[str], spans: NDArray[np.int64] | None = None) -> Words:
    """A word is a run of letters, digits and accents. Only `n't` keeps its apostrophe.

    Given `spans`, whose rows are (text, start, end), those are the words.
    """
    joined = "\n" + "\n".join(texts) + "\n\n"
    points = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    for point in np.unique(points[_in_word[points] == _UNSEEN]).tolist():
        _in_word[point] = _is_in_word(chr(point))
    inside = _in_word[points].astype(bool)

    # Otherwise "won't" would count as a form of "win".
    marks = np.flatnonzero((points == ord("'")) | (points == ord("’")))
    before, after = points[marks - 1] | 0x20, points[marks + 1] | 0x20
    inside[marks[(before == ord("n")) & (after == ord("t")) & ~inside[marks + 2]]] = True

    origins = np.cumsum([1, *(len(text) + 1 for text in texts)])
    if spans is None:
        start, end = (np.flatnonzero(inside[1:] != inside[:-1]) + 1).reshape(-1, 2).T
        text = np.searchsorted(origins, start, "right") - 1
    else:
        text = spans[:, 0]
        start, end = origins[text] + spans[:, 1:].T

    # Arrow tells the distinct forms from one buffer, with no Python string for each word.
    letters = points[expand_ranges(start, end - start)]
    byte_ends = np.cumsum(np.searchsorted(_UTF8_LIMITS, letters, "right"))
    offsets = np.concatenate([[0], byte_ends[np.cumsum(end - start) - 1]])
    encoded = letters.tobytes().decode("utf-32-le").encode()
    spelled = pa.LargeStringArray.from_buffers(
        len(start), pa.py_buffer(offsets), pa.py_buffer(encoded)
    ).dictionary_encode()
    form, forms = spelled.indices.to_numpy(), spelled.dictionary.to_pylist()

    landmarks = np.flatnonzero(inside | np.isin(points, _SENTENCE_ENDS))
    opens_sentence = ~inside[landmarks[np.searchsorted(landmarks, start) - 1]]
    capital = np.array([each[0].isupper() for each in forms], bool)[form]
    case = np.where(capital, ~opens_sentence, -1).astype(np.int8)
    return Words(text, start - origins[text], end - origins[text], form, forms, case)


def _is_in_word(character: str) -> bool:
    category = unicodedata.category(character)
    # Variation selectors are marks too, but they belong to the emoji before them.
    return category[0] == "L" or (
        category in ("Nd", "Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    )
