"""The `corpus` stage: one shard's documents, each in its latest version, cut into passages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from wsi_assets.errors import SourceError
from wsi_assets.sources.document import DELETED
from wsi_assets.sources.listing import latest_listing
from wsi_assets.sources.passages import split_passages, text_hash
from wsi_assets.store.atomic import read_json
from wsi_assets.store.outputs import Output, Report
from wsi_assets.store.stages import Build, Stage

Record = dict[str, Any]

_MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|</[a-z]+>|<ref\b")


def _inputs(build: Build, shard: int) -> dict[str, Any]:
    return {"version": 1, "records": latest_listing(build).manifest.details["shards"][shard]}


def _write(build: Build, shard: int, folder: Path) -> Report:
    import pyarrow as pa

    from wsi_assets.store import tables

    listing = latest_listing(build)
    files = read_json(listing / "files.json")
    dropped: Counter[str] = Counter()
    documents: list[Record] = []
    passages: list[Record] = []
    for _, copies in groupby(_records(listing, shard), itemgetter("id")):
        record = _latest(list(copies), files, dropped)
        if record is None:
            continue
        for offset, text, gap in split_passages(record.pop("text")):
            passages.append(
                {
                    "passage": len(passages),
                    "document_id": record["id"],
                    "offset": offset,
                    "text": text,
                    "gap": gap,
                    "hash": text_hash(text),
                }
            )
        documents.append(record)

    tables.write_table(
        folder / "documents.parquet", pa.Table.from_pylist(documents, tables.DOCUMENTS)
    )
    tables.write_table(
        folder / "passages.parquet",
        pa.Table.from_pylist(passages, tables.PASSAGES),
        tables.PASSAGES_PER_GROUP,
    )
    marked = sum(bool(_MARKUP.search(passage["text"])) for passage in passages)
    return Report(
        counts={
            "documents": len(documents),
            "passages": len(passages),
            "characters": sum(len(passage["text"]) for passage in passages),
        },
        dropped=dict(dropped),
        checks={
            "text_is_free_of_markup": (
                marked <= len(passages) / 100,
                f"{marked:,} of {len(passages):,} passages hold wiki or HTML markup, which is"
                " read as words",
            )
        },
        preview=[
            {"document": passage["document_id"], "passage": passage["text"][:200]}
            for passage in passages[:: len(passages) // 5 + 1]
        ],
    )


def _records(listing: Output, shard: int) -> Iterator[Record]:
    """The shard's records by id, and from oldest to newest within an id."""
    import duckdb

    with duckdb.connect() as database:
        query = database.sql(
            """
            SELECT id, title, date, fields, text, version, dropped, file_index AS file
            FROM read_parquet($files, hive_partitioning = false) WHERE shard = $shard
            ORDER BY try_cast(id AS HUGEINT), id, file, position
            """,
            params={"files": [str(p / "records.parquet") for p in listing.parts], "shard": shard},
        )
        for batch in query.to_arrow_reader(2048):
            yield from batch.to_pylist()


def _latest(copies: list[Record], files: list[Record], dropped: Counter[str]) -> Record | None:
    """The record that stands for an id, if it has text. The other copies count as `dropped`."""
    winner = None
    for record in copies:
        revises = files[record["file"]]["revises"]
        if record["dropped"] == DELETED:
            winner, loser, reason = None, winner, "withdrawn"
        elif record["dropped"] and not revises:
            continue
        elif winner is None:
            winner = record
            continue
        elif revises and files[winner["file"]]["revises"]:
            loser, winner = sorted([winner, record], key=itemgetter("version"))
            reason = "replaced"
        elif winner["dropped"] or record["dropped"] or winner["text"] == record["text"]:
            winner, loser = sorted([winner, record], key=lambda each: bool(each["dropped"]))
            reason = "duplicate"
        else:
            places = dict.fromkeys(files[each["file"]]["file"] for each in (winner, record))
            raise SourceError(
                f'The id "{record["id"]}" has two different texts in {" and ".join(places)}.'
                ' Name another column with --id-column, or pass --id-column "" to make ids from'
                " the text."
            )
        if loser and not loser["dropped"]:
            dropped[reason] += 1
    return winner if winner and not winner["dropped"] else None


CORPUS = Stage(
    name="corpus",
    description="A shard's documents, each in its latest version, cut into passages.",
    sharded=True,
    inputs=_inputs,
    write=_write,
    checks={"text_is_free_of_markup": "At most 1% of the passages hold wiki or HTML markup."},
)
