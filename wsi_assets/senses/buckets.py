"""Inducing the senses of one bucket of lemmas: the unit of work that runs in parallel."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wsi_assets.index.database import Index
from wsi_assets.index.sampling import sample_bucket
from wsi_assets.senses.evidence import Evidence, Sense
from wsi_assets.senses.inventory import write_senses
from wsi_assets.senses.methods import Inducer
from wsi_assets.store.outputs import Output, Report, produce
from wsi_assets.store.tables import run_bounds

SENSE_BUCKETS = "sense_buckets"


def induce_bucket(
    root: Path, index: Path, bucket: int, induce: Inducer, inputs: dict[str, Any]
) -> Output:
    def write(folder: Path) -> Report:
        table = write_senses(folder, _induce(root, index, bucket, induce, inputs["sample_size"]))
        sense, sampled = table["sense"].to_numpy(), table["sampled"].to_numpy()
        lemma = np.cumsum(sense == 0) - 1
        judged = np.bincount(lemma, sampled) >= induce.min_occurrences
        return Report(
            counts={
                "lemmas": len(judged),
                "senses": len(sense),
                "lemmas_judged": int(judged.sum()),
                "senses_of_lemmas_judged": int(judged[lemma].sum()),
                "lemmas_split": int((sense == 1).sum()),
            },
            details={"clearest_split": table["lemma"][_clearest(sense, sampled)].as_py()}
            if (sense == 1).any()
            else {},
        )

    return produce(root, SENSE_BUCKETS, inputs | {"bucket": bucket}, write)


def _clearest(sense: Any, sampled: Any) -> int:
    """The row of the largest second sense."""
    return int(np.argmax(sampled * (sense == 1)))


def _induce(
    root: Path, folder: Path, bucket: int, induce: Inducer, sample_size: int
) -> Iterator[tuple[str, list[tuple[Sense, int]]]]:
    with Index(root, folder) as index:
        lemmas, sample = sample_bucket(index, bucket, sample_size)
    if sample is None:
        return
    evidence, places = Evidence.of(sample), sample["place"].to_numpy()
    sources = sample["source"].to_numpy()
    bounds = run_bounds(places).tolist()
    for rows in map(slice, bounds, bounds[1:]):
        lemma = lemmas[places[rows.start]]
        yield lemma, induce(lemma, evidence[rows], sources[rows])
