"""`wsi neighbours` and `wsi expand`."""

from typing import Annotated, Any

import typer

from wsi_assets.cli.terminal import (
    AsJson,
    Limit,
    Name,
    note,
    open_result,
    plain,
    print_json,
)


def neighbours(
    name: Name,
    token: Annotated[str, typer.Argument(help="A sense such as bass@2, or a word.")],
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """List the nearest sense vectors."""
    from wsi_assets.query import neighbours as nearest

    result = open_result(name)
    found = nearest.neighbours(result, token, limit)
    if (used := next(iter(nearest.vectors_for(result, token)))) != token:
        note(f"Neighbours of {_named(nearest.described(result, used))}:")
    _show(found, as_json)


def expand(
    name: Name,
    words: Annotated[list[str], typer.Argument(help="Words, or senses such as bass@2.")],
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """List more words of the kind that these share."""
    from wsi_assets.query import expansion
    from wsi_assets.query.neighbours import described

    result = open_result(name)
    picked, found = expansion.expand(result, words, limit)
    note(f"Picked {', '.join(_named(described(result, token)) for token in picked)}:")
    _show(found, as_json)


def _show(found: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        return print_json(found)
    for row in found:
        typer.echo(f"{row['similarity']:.3f}  {_named(row)}")


def _named(row: dict[str, Any]) -> str:
    return plain(f"{row['token']} ({row['label']})" if row["label"] else row["token"])
