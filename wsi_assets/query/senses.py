"""Describing a word's senses: how common each is, its representatives, and examples."""

from typing import Any

import numpy as np

from wsi_assets.errors import QueryError
from wsi_assets.query.examples import examples_of
from wsi_assets.query.result import Result
from wsi_assets.query.terms import UNTAGGED, Term, parse_term

REPRESENTATIVES = 10

Described = dict[int, dict[str, Any]]
"""Senses by number, commonest first."""


def describe_senses(result: Result, word: str) -> list[dict[str, Any]]:
    term = parse_term(result, word)
    return with_examples(result, term, senses_of(result, term))


def senses_of(result: Result, term: Term, most: int | None = REPRESENTATIVES) -> Described:
    """Each with its `most` best representatives. No text is read."""
    ids = result.inventory.representatives(term.lemma, term.merged)
    if not ids:
        raise QueryError(
            f'"{term.lemma}" has no senses: the model cuts it into pieces, and the method'
            f' "{result.settings["method"]}" skips such words. It can still be searched for.'
        )
    labels = result.labels(term.lemma)
    return {
        number: {
            "sense": f"{term.lemma}@{number}",
            "label": labels.get(number),
            "count": count,
            "representatives": [result.substitute_names[n] for n in ids[number][:most]],
        }
        for number, count in _counts(term).items()
    }


def with_examples(result: Result, term: Term, senses: Described) -> list[dict[str, Any]]:
    return [
        senses[number] | {"examples": [e.text for e in own], "highlights": [e.span for e in own]}
        for number, own in examples_of(result, term, list(senses)).items()
    ]


def _counts(term: Term) -> dict[int, int]:
    counts = np.bincount(term.occurrences["sense"].to_numpy() - UNTAGGED)[1:]
    return {n: int(counts[n]) for n in np.argsort(-counts, kind="stable").tolist() if counts[n]}
