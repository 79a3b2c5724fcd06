"""`wsi senses`, `search`, `neighbours` and `export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wsi_assets.cli.terminal import AsJson, Limit, Name, bold, note, plain, print_json

if TYPE_CHECKING:
    from wsi_assets.query.result import Result


def _open(name: str) -> Result:
    from wsi_assets.config import Home
    from wsi_assets.query.result import Result

    return Result(Home.at(), name)


def senses(
    name: Name,
    word: Annotated[str, typer.Argument(help="Any form of the word.")],
    as_json: AsJson = False,
) -> None:
    """List a word's senses, most frequent first."""
    from wsi_assets.query.senses import describe_senses

    (print_json if as_json else print_senses)(describe_senses(_open(name), word))


def print_senses(described: list[dict[str, Any]], examples: int | None = None) -> None:
    for sense in described:
        words = ", ".join(sense["representatives"][:8])
        typer.echo(f"{bold(sense['sense'])} ({sense['count']:,})  {words}")
        for example in sense["examples"][:examples]:
            typer.echo(f"    {plain(example)}")


def search(
    name: Name,
    query: Annotated[
        list[str], typer.Argument(help="bass@2, bass, or several; bass@ lists senses.")
    ],
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """Find the passages that hold a sense, a word, or several of them."""
    from wsi_assets.query import search as searching

    terms = " ".join(query).split()
    if unchosen := [term for term in terms if term.endswith("@")]:
        return senses(name, unchosen[0], as_json)
    hits = searching.search(_open(name), " ".join(terms), limit)
    if as_json:
        return print_json(hits)
    for hit in hits:
        before, word, after = searching.excerpt(hit, 70)
        place = f"{hit['sense'] or 'untagged'}  [{plain(hit['document_id'])}]"
        typer.echo(f"{place}  {plain(before)}{bold(word)}{plain(after)}")
    if not hits:
        note("No passage holds all of these.")
    elif len(hits) == limit:
        note(f"These are the first {limit:,}. Pass --limit for more.")


def neighbours(
    name: Name,
    token: Annotated[str, typer.Argument(help="A sense such as bass@2, or a word.")],
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """List the nearest sense vectors."""
    from wsi_assets.query import neighbours as nearest

    result = _open(name)
    found = nearest.neighbours(result, token, limit)
    if (used := nearest.vector_token(result, token)) != token:
        note(f"Neighbours of {used}:")
    if as_json:
        return print_json(found)
    for row in found:
        typer.echo(f"{row['similarity']:.3f}  {row['token']}")


def export(
    name: Name,
    what: Annotated[str, typer.Argument(help="documents, tagged, senses or vectors.")],
    path: Annotated[Path, typer.Argument(help="Its extension picks the format.")],
    as_json: AsJson = False,
) -> None:
    """Write the documents, tags, senses or vectors to a file."""
    from wsi_assets.query.export import export as write

    write(_open(name), what, path)
    if as_json:
        print_json({"path": str(path), "bytes": path.stat().st_size})
    else:
        note(f"Wrote {path}")
