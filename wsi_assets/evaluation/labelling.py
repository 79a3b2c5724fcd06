"""From a benchmark's annotated instances to a key, by the functions that a corpus run calls."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsi_assets.evaluation.benchmark import Instance
from wsi_assets.evaluation.keys import Key, Labels, Line
from wsi_assets.index.sampling import sample_keys, smallest_keys
from wsi_assets.senses.evidence import Evidence, Senses, Tags
from wsi_assets.senses.methods import Inducer, assign
from wsi_assets.sources.passages import text_hash
from wsi_assets.store.tables import run_bounds

LEAST_WEIGHT = 0.2
"""A graded key leaves out a sense with less than this share of the best one's weight."""


def label(
    instances: Sequence[Instance], rows: pa.Table, induce: Inducer, sample_size: int, graded: bool
) -> Key:
    """Each word's senses are induced from its own instances. One with no evidence gets sense 0."""
    hashes = np.array([text_hash(instance.text) for instance in instances], np.uint64)
    words = np.unique([instance.word for instance in instances], return_inverse=True)[1]
    own = np.flatnonzero(Evidence.of(rows).annotated)
    own = own[np.argsort(words[own], kind="stable")]
    places = np.unique(words[own], return_inverse=True)[1]
    rows = rows.append_column("source", pa.array(hashes)).take(own)
    rows = rows.append_column("place", pa.array(places))
    keys = sample_keys(hashes[own], rows["start"].to_numpy())

    table, _ = induce(rows.take(smallest_keys(places, keys, sample_size)))
    senses = Senses.of(table, run_bounds(table["place"].to_numpy()))
    tags = assign(induce.method, senses, Evidence.of(rows), places, weighed=True)
    labels = {
        row: _labels(instances[row].word, tags, place, graded)
        for place, row in enumerate(own.tolist())
    }
    return [
        Line(each.word, each.id, labels.get(row, [(f"{each.word}@0", None)]))
        for row, each in enumerate(instances)
    ]


def _labels(word: str, tags: Tags, place: int, graded: bool) -> Labels:
    weights = tags.weights[place]
    if not graded or not weights.any():
        return [(f"{word}@{tags.sense[place]}", None)]
    order = np.argsort(-weights, kind="stable")
    kept = order[weights[order] >= LEAST_WEIGHT * weights.max()]
    return [(f"{word}@{sense}", float(weights[sense])) for sense in kept]


def is_our_key(path: Path) -> bool:
    """Whether `label` made this file, which can then be replaced. A gold key never should be."""
    return path.is_file() and bool(re.match(rb"(\S+) \S+ \1@\d", path.read_bytes()))


def baseline_keys(instances: Sequence[Instance]) -> dict[str, Key]:
    draws = np.random.default_rng(0).integers(4, size=len(instances))
    clusters = {
        "one_cluster": np.zeros(len(instances), int),
        "one_per_instance": np.arange(len(instances)),
        "random": draws,
    }
    return {
        name: [Line(i.word, i.id, [(str(n), None)]) for i, n in zip(instances, each, strict=True)]
        for name, each in clusters.items()
    }
