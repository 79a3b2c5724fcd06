"""Tagging one shard's occurrences, row for row."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from wsi_assets.senses.evidence import Evidence, Sense
from wsi_assets.senses.methods import assign
from wsi_assets.store import tables
from wsi_assets.store.outputs import Report

_ROWS_AT_ONCE = 262_144
_UNTAGGED = -1
_SURE = 50


def tag_shard(
    annotated: Path,
    ambiguous: Mapping[str, Sequence[Sense]],
    method: str,
    folder: Path,
    advance: Callable[[int], object],
) -> Report:
    """Write `tags.parquet`, and `counts.parquet` with the shard's count of each sense."""
    ranges = tables.read_table(annotated / "ranges.parquet")
    senses = [ambiguous.get(lemma) for lemma in ranges["lemma"].to_pylist()]
    first_rows = ranges["first_row"].to_numpy()
    counts = [
        pa.table({"range": np.empty(0, int), "sense": np.empty(0, int), "n": np.empty(0, int)})
    ]
    done = tagged = chosen = unsure = 0
    with (
        pq.ParquetFile(annotated / "occurrences.parquet") as source,
        tables.writer(folder / "tags.parquet", tables.TAGS) as file,
    ):
        columns = [name for name in Evidence.COLUMNS if name in source.schema_arrow.names]
        for batch in source.iter_batches(_ROWS_AT_ONCE, columns=columns):
            owner = np.searchsorted(first_rows, done + np.arange(len(batch)), "right") - 1
            sense, percent, choices = _tag(Evidence.of(pa.table(batch)), owner, senses, method)
            untagged = sense == _UNTAGGED
            rows = [pa.array(column, mask=untagged) for column in (sense, percent)]
            file.write_table(pa.table(rows, tables.TAGS), tables.OCCURRENCES_PER_GROUP)

            cells, n = np.unique((owner << 16 | sense)[~untagged], return_counts=True)
            counts.append(pa.table({"range": cells >> 16, "sense": cells & 0xFFFF, "n": n}))
            done, tagged = done + len(batch), tagged + int(n.sum())
            chosen += choices
            unsure += int((percent[~untagged] < _SURE).sum())
            advance(len(batch))

    totals = _totals(pa.concat_tables(counts), ranges["lemma"])
    tables.write_table(folder / "counts.parquet", totals)
    later = totals.filter(pc.greater(totals["sense"], 0)).sort_by([("count", "descending")])
    return Report(
        counts={"occurrences": done, "tagged": tagged, "with_a_choice_of_senses": chosen},
        dropped={"no_substitutes": done - tagged} if done > tagged else {},
        checks={
            "most_tags_are_confident": (
                unsure <= chosen / 2,
                f"{unsure:,} of {chosen:,} tags of ambiguous words are under {_SURE}% confident",
            )
        },
        preview=[
            {"sense": f"{row['lemma']}@{row['sense']}", "count": row["count"]}
            for row in later[:8].to_pylist()
        ],
    )


def _tag(
    evidence: Evidence,
    owner: NDArray[np.intp],
    senses: Sequence[Sequence[Sense] | None],
    method: str,
) -> tuple[NDArray[np.int16], NDArray[np.uint8], int]:
    """Each row's sense and confidence in percent, and how many rows had several to choose from.

    Row `i` has the senses `senses[owner[i]]`, or the one sense 0 if that is `None`.
    """
    sense = np.zeros(len(evidence), np.int16)
    confidence = np.ones(len(evidence), np.float32)
    had_choice = np.zeros(len(evidence), bool)
    bounds = tables.run_bounds(owner)
    for start, stop, own in zip(bounds.tolist(), bounds[1:], owner[bounds[:-1]], strict=False):
        if options := senses[own]:
            tags = assign(method, options, evidence[start:stop])
            sense[start:stop], confidence[start:stop] = tags.sense, tags.confidence
            had_choice[start:stop] = True
    annotated = evidence.annotated
    sense[~annotated] = _UNTAGGED
    return sense, np.rint(confidence * 100).astype(np.uint8), int((had_choice & annotated).sum())


def _totals(counts: pa.Table, lemmas: pa.ChunkedArray) -> pa.Table:
    counts = counts.append_column("lemma", lemmas.take(counts["range"]))
    totals = counts.group_by(["lemma", "sense"]).aggregate([("n", "sum")])
    totals = totals.sort_by([("lemma", "ascending"), ("sense", "ascending")])
    return pa.table([totals[name] for name in ("lemma", "sense", "n_sum")], schema=tables.COUNTS)
