"""Fitting a model's sketches on a fixed text, so that no passage's output depends on another's."""

from pathlib import Path

import numpy as np
import torch

from wsi_assets import progress
from wsi_assets.store import tables
from wsi_assets.store.outputs import Report
from wsi_assets.substitutes.annotator import Annotator
from wsi_assets.substitutes.detail import FULL
from wsi_assets.substitutes.sketches import Projection

CHARACTERS = 170_000
"""About how much text is read."""
_DOCUMENTS = 170
_LONGEST_DOCUMENT = 1800


def calibrate(annotator: Annotator, text: Path, folder: Path) -> Report:
    """Write the projection, and the annotated text, from which induction takes its scale.

    `text` holds one document a line.
    """
    lines = text.read_text("utf-8").splitlines()
    documents = [line.strip() for line in lines if len(line) < _LONGEST_DOCUMENT][:_DOCUMENTS]
    with progress.bar("calibrating the model", sum(map(len, documents)), "characters") as advance:
        (rows,) = annotator.annotate([documents], FULL, lambda states: states, advance)
    rows = rows.filter(rows["pieces"].to_numpy() > 0)
    states = tables.to_matrix(rows["sketch"])

    lemmas = rows["lemma"].combine_chunks().dictionary_encode().indices.to_numpy()
    groups = np.unique(lemmas * _DOCUMENTS + rows["passage"].to_numpy(), return_inverse=True)[1]
    projection = Projection.fit(states, groups)
    projection.save(folder)
    sketches = projection.sketcher(torch.device("cpu"))(torch.tensor(states)).numpy()
    rows = rows.drop_columns("sketch").append_column("sketch", tables.from_matrix(sketches))
    tables.write_table(folder / "occurrences.parquet", rows)
    return Report(counts={"occurrences": len(rows)})
