"""The stored senses: one table for each bucket of lemmas."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_assets.senses.evidence import Sense
from wsi_assets.store import tables

FILE = "senses.parquet"


def write_senses(folder: Path, induced: Iterable[tuple[str, list[tuple[Sense, int]]]]) -> pa.Table:
    rows = [
        (lemma, number, sampled, sense.representatives, sense.profile)
        for lemma, senses in induced
        for number, (sense, sampled) in enumerate(senses)
    ]
    columns = list(zip(*rows, strict=True))
    table = pa.table(columns, tables.SENSES) if rows else tables.SENSES.empty_table()
    tables.write_table(folder / FILE, table, 4096)
    return table


class Inventory:
    """Reads the senses of a corpus, whose `buckets` are the folders of `write_senses`."""

    def __init__(self, buckets: Sequence[Path]) -> None:
        self._files = [folder / FILE for folder in buckets]

    def tables(self) -> Iterable[pa.Table]:
        return map(tables.read_table, self._files)

    def senses(self, lemma: str) -> list[Sense]:
        file = self._files[tables.bucket_of(lemma)]
        rows = pc.indices_nonzero(pc.equal(tables.read_table(file, ["lemma"])["lemma"], lemma))
        return _by_lemma(tables.read_rows(file, rows.to_numpy().astype(int))).get(lemma, [])

    def ambiguous(self) -> dict[str, list[Sense]]:
        """The senses of every lemma that has more than one."""
        found: dict[str, list[Sense]] = {}
        for table in self.tables():
            lemmas = table["lemma"].filter(pc.equal(table["sense"], 1))
            found |= _by_lemma(table.filter(pc.is_in(table["lemma"], lemmas.combine_chunks())))
        return found


def _by_lemma(table: pa.Table) -> dict[str, list[Sense]]:
    lists = table["representatives"].combine_chunks()
    ends = np.cumsum(lists.value_lengths().to_numpy())
    representatives = np.split(lists.flatten().to_numpy(), ends)
    senses: dict[str, list[Sense]] = {}
    profiles = table["profile"].to_pylist()
    for row, lemma in enumerate(table["lemma"].to_pylist()):
        senses.setdefault(lemma, []).append(Sense(representatives[row], profiles[row]))
    return senses
