"""More words of the kind that some words share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wsi_assets.embeddings.fitting import most_compact
from wsi_assets.errors import QueryError
from wsi_assets.query.neighbours import nearest, vectors_for
from wsi_assets.query.result import Result

MOST_WORDS = 200


class Expansion(NamedTuple):
    picked: list[str]
    """The sense of each word that fits the others. One that is written as `bass@2` stays that."""
    found: list[dict[str, Any]]
    """As `neighbours`, around those. Each further word comes once."""


def expand(result: Result, words: Sequence[str], limit: int) -> Expansion:
    if isinstance(words, str) or not 1 <= len(words) <= MOST_WORDS:
        raise QueryError(f"Give a list of 1 to {MOST_WORDS} words, such as bass, trout and pike.")
    choices = [vectors_for(result, word) for word in words]
    picks, total = most_compact([np.stack(list(senses.values())) for senses in choices])
    picked = [list(senses)[pick] for senses, pick in zip(choices, picks, strict=True)]
    found = nearest(result, total, limit, picked, lambda token: token.partition("@")[0])
    return Expansion(picked, found)
