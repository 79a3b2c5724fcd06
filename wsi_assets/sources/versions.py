"""Choose, among the records that share an id, those that stand."""

from collections import Counter
from operator import itemgetter
from typing import Any

from wsi_assets.errors import SourceError
from wsi_assets.sources.document import DELETED

Record = dict[str, Any]


def standing(copies: list[Record], files: list[Record], dropped: Counter[str]) -> list[Record]:
    """`copies` run from oldest to newest, without the overlaps of exports."""
    latest = _latest([each for each in copies if not each["is_exported"]], files, dropped)
    works = [each for each in copies if each["is_exported"] and not each["dropped"]]
    if latest:
        others = [work for work in works if work["text"] != latest["text"]]
        dropped.update(["duplicate"] * (len(works) - len(others)))
        works = [latest, *others]
    # These are different works, such as those that share the DOI of their volume.
    for number, work in enumerate(works[1:], 2):
        work["id"] += f"-{number}"
    return works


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
