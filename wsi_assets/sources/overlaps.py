"""Find the exported records that are further copies of one work, whichever shards they are in."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from wsi_assets.store.sql import scratch_database

Place = tuple[int, int]
"""A record's file, by its number in the listing, and its position there."""

_SHARED_KEYS = """
    WITH keyed AS NOT MATERIALIZED (
        SELECT unnest(keys) AS key, file_index AS file, position, is_exported, dropped, title
        FROM read_parquet($files, hive_partitioning = false)
    )
    SELECT key, file, position, is_exported, dropped IS NULL, title FROM keyed
    WHERE key IN (
        SELECT key FROM keyed WHERE key IN (SELECT key FROM keyed WHERE is_exported)
        GROUP BY key HAVING count(*) > 1
    )
    ORDER BY key, file, position
"""
_TITLE_WORD = re.compile(r"\w{3,}")


@lru_cache(maxsize=1)
def further_copies(files: tuple[str, ...]) -> frozenset[Place]:
    """All of a work's exported records but the first with text. PubMed's XML comes before all.

    Records are one work if a chain of shared keys joins them.
    """
    with scratch_database(threads=1) as database:
        rows = database.execute(_SHARED_KEYS, {"files": list(files)}).fetchall()
    leaders: dict[Place, Place] = {}

    def leader(place: Place) -> Place:
        while (above := leaders.setdefault(place, place)) != place:
            leaders[place] = leaders[above]
            place = above
        return place

    for key, sharers in groupby(rows, itemgetter(0)):
        works: list[tuple[Place, str]] = []
        for _, file, position, _, _, title in sharers:
            # A volume of conference abstracts may have one DOI for all of them.
            same = (p for p, t in works if not key.startswith("doi:") or _may_be_same(t, title))
            if (other := next(same, None)) is None:
                works.append(((file, position), title))
            else:
                leaders[leader((file, position))] = leader(other)

    copies = defaultdict(set)
    for _, file, position, is_exported, has_text, _ in rows:
        if has_text:
            copies[leader((file, position))].add((is_exported, (file, position)))
    return frozenset(
        place for work in copies.values() for is_exported, place in sorted(work)[1:] if is_exported
    )


def _may_be_same(title: str, other: str) -> bool:
    first, second = (set(_TITLE_WORD.findall(each.casefold())) for each in (title, other))
    return len(first & second) >= 0.6 * min(len(first), len(second))
