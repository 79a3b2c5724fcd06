"""Shared options, and printing."""

import json
import re
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from wsi_assets.query.result import Result

Name = Annotated[str, typer.Argument(help="The corpus.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Limit = Annotated[int, typer.Option(min=1, help="The most results to show.")]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_PLURAL = re.compile(r"^(1 (?:sense )?\w+)s\b")


def open_result(name: str) -> Result:
    from wsi_assets.home import Home
    from wsi_assets.query.result import Result

    return Result(Home.at(), name)


def plain(text: str) -> str:
    """Corpus text with nothing in it that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def bold(text: str) -> str:
    return typer.style(plain(text), bold=True)


def note(text: str) -> None:
    typer.echo(plain(text), err=True)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=1))


def print_columns(rows: list[list[str]], gap: int) -> None:
    """The first column is set to the left, and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip_longest(*rows, fillvalue=""))
    for title, *cells in rows:
        padded = [title.ljust(first), *map(str.rjust, cells, widths, strict=False)]
        typer.echo(plain((" " * gap).join(padded)))


def listed(counts: dict[str, int]) -> str:
    return ", ".join(counted(n, name.replace("_", " ")) for name, n in counts.items() if n)


def counted(number: int, things: str) -> str:
    """`2 passages reused`, but `1 passage reused`."""
    return _PLURAL.sub(r"\1", f"{number:,} {things}")
