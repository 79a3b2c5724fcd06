"""The nearest vectors of a sense or word."""

from typing import Any

from wsi_assets.errors import QueryError
from wsi_assets.query.result import Result
from wsi_assets.query.senses import sense_counts
from wsi_assets.query.terms import parse_term
from wsi_assets.substitutes.lexicon import fold


def vector_token(result: Result, typed: str) -> str:
    """The token that `typed` stands for. A bare word stands for its commonest sense."""
    if result.lexicon.lemma(typed) is None and result.vectors.row_of(fold(typed)) is not None:
        return fold(typed)
    term = parse_term(result, typed)
    sense = term.sense if term.sense is not None else next(iter(sense_counts(result, term)), None)
    return term.lemma if sense is None else f"{term.lemma}@{sense}"


def neighbours(result: Result, typed: str, limit: int) -> list[dict[str, Any]]:
    if limit < 1:
        raise QueryError("The limit has to be at least 1.")
    token = vector_token(result, typed)
    if (row := result.vectors.row_of(token)) is None:
        if result.vectors_are_behind:
            raise QueryError(
                f"{token} has no vector: it is too rare, or newer than the vectors. To retrain them"
                f" now, set retrain_share = 0 and run: wsi run {result.name}"
            )
        raise QueryError(
            f"{token} has no vector, since it occurs fewer than"
            f" {result.settings['vector_min_count']} times. To give it one, lower vector_min_count"
            f" and run: wsi run {result.name}"
        )
    return [
        {"token": near, "similarity": round(similarity, 4)}
        for near, similarity in result.vectors.nearest(row, limit)
    ]
