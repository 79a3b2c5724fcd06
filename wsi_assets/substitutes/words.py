"""Finding the words of many texts at once."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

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


def find_words(texts: Sequence[str]) -> Words:
    """A word is a run of letters, digits and accents. Only `n't` keeps its apostrophe."""
    joined = "\n" + "\n".join(texts) + "\n\n"
    points = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    for point in np.unique(points[_in_word[points] == _UNSEEN]).tolist():
        _in_word[point] = _is_in_word(chr(point))
    inside = _in_word[points].astype(bool)

    # Otherwise "won't" would count as a form of "win".
    marks = np.flatnonzero((points == ord("'")) | (points == ord("’")))
    before, after = points[marks - 1] | 0x20, points[marks + 1] | 0x20
    inside[marks[(before == ord("n")) & (after == ord("t")) & ~inside[marks + 2]]] = True

    start, end = (np.flatnonzero(inside[1:] != inside[:-1]) + 1).reshape(-1, 2).T
    origins = np.cumsum([1, *(len(text) + 1 for text in texts)])
    text = np.searchsorted(origins, start, "right") - 1

    # Arrow tells the distinct forms from one buffer, with no Python string for each word.
    kept = points[inside]
    byte_ends = np.cumsum(np.searchsorted(_UTF8_LIMITS, kept, "right"))
    offsets = np.concatenate([[0], byte_ends[np.cumsum(end - start) - 1]])
    letters = kept.tobytes().decode("utf-32-le").encode()
    spelled = pa.LargeStringArray.from_buffers(
        len(start), pa.py_buffer(offsets), pa.py_buffer(letters)
    ).dictionary_encode()
    return Words(
        text,
        start - origins[text],
        end - origins[text],
        spelled.indices.to_numpy(),
        spelled.dictionary.to_pylist(),
    )


def _is_in_word(character: str) -> bool:
    category = unicodedata.category(character)
    # Variation selectors are marks too, but they belong to the emoji before them.
    return category[0] == "L" or (
        category in ("Nd", "Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    )
