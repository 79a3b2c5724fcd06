"""Inducing the senses of one bucket of lemmas: the unit of work that runs in parallel."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wsi_assets.errors import StorageError
from wsi_assets.index.database import Index, Ranges
from wsi_assets.index.sampling import sample_bucket, sample_keys
from wsi_assets.senses import inventory, ledger
from wsi_assets.senses.anchors import WORDS, Sample, lists_of, words_of
from wsi_assets.senses.methods import Inducer
from wsi_assets.senses.numbering import live_ids, number
from wsi_assets.senses.typical import typical_marks
from wsi_assets.store import schemas, tables
from wsi_assets.store.atomic import draft_of
from wsi_assets.store.outputs import Output, Report, folder_for, produce

SENSE_BUCKETS = "sense_buckets"


@dataclass(frozen=True)
class Induction:
    """What all the buckets of one `sense_clusters` output share."""

    root: Path
    index: Index
    induce: Inducer
    hashes: NDArray[np.uint16]
    """Of each substitute's spelling."""
    inputs: dict[str, Any]
    head: ledger.Head | None

    def bucket(self, bucket: int) -> Output:
        inputs = self.inputs | {"bucket": bucket}
        name = folder_for(self.root, SENSE_BUCKETS, inputs).name
        return produce(self.root, SENSE_BUCKETS, inputs, lambda to: self._write(bucket, name, to))

    def _write(self, bucket: int, name: str, folder: Path) -> Report:
        fewest, size = self.induce.min_occurrences, self.inputs["sample_size"]
        ranges = self.index.ranges(bucket)
        sample = Sample(ranges.lemmas, sample_bucket(self.index, ranges, size), size)
        issued, earlier, recovered = self._earlier(bucket)
        kept = sample.unchanged(issued, self.inputs["refresh_share"], fewest) & (len(earlier) > 0)

        rows, own = ~kept[sample.places], np.full(len(sample.rows), -1)
        due = sample.rows.filter(rows) if kept.any() else sample.rows
        senses, own[rows] = self.induce(due)
        numbered = number(senses, own, sample, issued, self.hashes, fewest)
        places = senses["place"].to_numpy()
        # Tags stand for as long as their lemma's stamp does. With one sense, only its id matters.
        choice = np.bincount(places)[places] > 1
        stamps = numbered.ids.to_numpy().astype(np.uint32)
        stamps[choice] = zlib.crc32(name.encode()) | 1 << 31
        columns = {"lemma": sample.lemmas.take(places), "sense": numbered.ids, "stamp": stamps}
        columns |= {name: senses[name] for name in ("sampled", "representatives", "profile")}
        columns["typical"] = typical_marks(due, own[rows], len(senses))
        unchanged = earlier.filter(np.append(kept, False)[sample.places_of(earlier)])
        table = pa.concat_tables([pa.table(columns, schemas.SENSES), unchanged]).sort_by("lemma")

        retired = numbered.issued.filter(pc.equal(numbered.issued["state"], "retired"))
        tables.write_table(folder / inventory.SENSES, table, 4096)
        tables.write_table(folder / inventory.RETIRED, retired.select(inventory.RETIRED_COLUMNS))
        tables.write_table(folder / ledger.CHANGES, numbered.changes[: None if self.head else 0])
        # A second worker on this bucket may have read the ledger after it had moved on.
        if not folder.with_name(name).exists():
            with draft_of(ledger.ids_file(self.root, name)) as draft:
                tables.write_table(draft, numbered.issued.sort_by("lemma"))
        report = _report(table, sample, fewest, induced=len(np.unique(places)))
        report.details["recovered"] = recovered
        report.details["shards"] = _stamps_by_shard(ranges, sample, table)
        return report

    def _earlier(self, bucket: int) -> tuple[pa.Table, pa.Table, bool]:
        """The issued ids; the last senses, if made in the same way; whether the ids were lost."""
        nothing = schemas.SENSES.empty_table()
        if self.head is None:
            return schemas.ISSUED.empty_table(), nothing, False
        output = Output.at(self.root / self.head.buckets[bucket])
        alike = output and self.head.inputs["recipe"] == self.inputs["recipe"]
        senses = tables.read_table(output / inventory.SENSES) if output else nothing
        try:
            issued = tables.read_table(ledger.ids_file(self.root, self.head.buckets[bucket]))
        except OSError, StorageError:
            return self._recovered(output, senses), nothing, True
        return issued, senses if alike else nothing, False

    def _recovered(self, output: Output | None, senses: pa.Table) -> pa.Table:
        """Ids whose record is damaged, from the senses that bear them. Only words tie them now."""
        retired = tables.read_table(output / inventory.RETIRED).to_pylist() if output else []
        untied = {"state": "retired", "occurrences": 0, "anchors": [], "words": []}
        anchors = lists_of(np.empty(0, np.uint32), np.zeros(len(senses), int))
        ties = (senses["sampled"].to_numpy(), anchors, words_of(senses, self.hashes, WORDS))
        gone = pa.Table.from_pylist([row | untied for row in retired], schemas.ISSUED)
        return pa.concat_tables([live_ids(senses["lemma"], senses["sense"], *ties), gone])


def _stamps_by_shard(ranges: Ranges, sample: Sample, senses: pa.Table) -> dict[int, int]:
    """A digest of the stamps of each shard's lemmas."""
    stamps = np.zeros(len(sample.lemmas), np.uint64)
    stamps[sample.places_of(senses)] = senses["stamp"].to_numpy()
    shard, first_row, _, place, _ = ranges
    marks = sample_keys(stamps[place] << np.uint64(32), first_row) * (stamps[place] > 0)
    bounds = tables.run_bounds(shard)[:-1]
    return dict(zip(shard[bounds].tolist(), np.add.reduceat(marks, bounds).tolist(), strict=True))


def _report(senses: pa.Table, sample: Sample, fewest: int, induced: int) -> Report:
    places, sampled = sample.places_of(senses), senses["sampled"].to_numpy()
    choices = np.bincount(places, minlength=len(sample.lemmas))
    judged = sample.counts >= fewest
    later = sampled * (np.diff(places, prepend=-1) == 0)
    return Report(
        counts={
            "lemmas": int((choices > 0).sum()),
            "senses": len(senses),
            "lemmas_induced": induced,
            "lemmas_judged": int(judged.sum()),
            "senses_of_lemmas_judged": int(choices[judged].sum()),
            "lemmas_with_several_senses": int((choices > 1).sum()),
        },
        details={"clearest_split": senses["lemma"][later.argmax()].as_py()} if later.any() else {},
    )
