"""The model pass over a benchmark's instances, stored so that other settings can reuse it."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsi_assets import progress
from wsi_assets.evaluation.benchmark import Instance
from wsi_assets.store import tables
from wsi_assets.store.outputs import Report, fingerprint, produce
from wsi_assets.substitutes.detail import FULL
from wsi_assets.substitutes.preparation import Preparation

_INSTANCES_PER_CHUNK = 4000


def annotate_instances(
    root: Path, preparation: Preparation, instances: Sequence[Instance]
) -> pa.Table:
    """A row of occurrences for each instance, in order and in full detail."""
    inputs = {
        "model": preparation.identity(preparation.make()),
        "calibration": preparation.calibrate().version,
        "instances": fingerprint([astuple(instance)[2:] for instance in instances]),
    }
    output = produce(root, "instances", inputs, lambda to: _write(preparation, instances, to))
    return tables.read_table(output / "occurrences.parquet")


def _write(preparation: Preparation, instances: Sequence[Instance], folder: Path) -> Report:
    from wsi_assets.substitutes.annotator import Marked

    # Instances that share a text come together, so that it is read once.
    order = sorted(range(len(instances)), key=lambda n: (len(instances[n].text), instances[n].text))
    chunks = []
    for first in range(0, len(order), _INSTANCES_PER_CHUNK):
        some = [instances[n] for n in order[first : first + _INSTANCES_PER_CHUNK]]
        texts: dict[str, int] = {}
        spans = [(texts.setdefault(i.text, len(texts)), i.start, i.end) for i in some]
        chunks.append(Marked(list(texts), np.array(spans)))

    annotator, sketcher = preparation.annotator(), preparation.sketcher()
    characters = sum(len(text) for chunk in chunks for text in chunk.texts)
    with progress.bar("substitutes", characters, "characters") as advance:
        rows = pa.concat_tables(annotator.annotate(chunks, FULL, sketcher, advance))
    tables.write_table(folder / "occurrences.parquet", rows.take(np.argsort(order)))
    return Report(counts={"instances": len(rows)})
