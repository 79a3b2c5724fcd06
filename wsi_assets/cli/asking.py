"""`wsi senses`, `search` and `export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wsi_assets.cli.terminal import (
    AsJson,
    Limit,
    Name,
    bold,
    counted,
    note,
    open_result,
    plain,
    print_json,
)

_DATES = "2019, 2019-03 or 2019-03-04."


def senses(
    name: Name,
    word: Annotated[str, typer.Argument(help="Any form of the word.")],
    as_json: AsJson = False,
) -> None:
    """List a word's senses, most frequent first."""
    from wsi_assets.query.senses import describe_senses

    (print_json if as_json else print_senses)(describe_senses(open_result(name), word))


def print_senses(described: list[dict[str, Any]], examples: int | None = None) -> None:
    for sense in described:
        words = ", ".join(sense["representatives"][:8])
        typer.echo(f"{bold(_named(sense))} ({sense['count']:,})  {words}")
        shown = zip(sense["examples"][:examples], sense["highlights"], strict=False)
        for text, (start, end) in shown:
            typer.echo(f"    {plain(text[:start])}{bold(text[start:end])}{plain(text[end:])}")


def search(
    name: Name,
    query: Annotated[
        list[str], typer.Argument(help="bass@2, bass, or several; bass@ lists senses.")
    ],
    limit: Limit = 20,
    offset: Annotated[int, typer.Option(min=0, help="How many hits to skip.")] = 0,
    since: Annotated[str | None, typer.Option(metavar="DATE", help=f"From {_DATES}")] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help=f"To the end of {_DATES}")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="May be given several times.")
    ] = None,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of hits.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find the passages that hold a sense, a word, or several of them."""
    from wsi_assets.query import search as searching
    from wsi_assets.query.filters import parse_where

    terms = " ".join(query)
    if unchosen := [term for term in terms.split() if term.endswith("@")]:
        return senses(name, unchosen[0], as_json)
    filters: dict[str, Any] = {"since": since, "until": until, "where": parse_where(where or [])}
    if count:
        return print_json(searching.count(open_result(name), terms, **filters))
    hits, total = searching.page(open_result(name), terms, limit, offset, **filters)
    if as_json:
        return print_json(hits)
    for hit in hits:
        place = plain(", ".join(filter(None, [hit["document_id"], hit["date"]])))
        typer.echo(f"{plain(_named(hit))}  [{place}]  {_snippet(hit, len(terms.split()) > 1)}")
    last = offset + len(hits)
    if not hits:
        note(f"The query has only {counted(total, 'hits')}." if total else "Nothing matches.")
    else:
        whole = "" if total is None else f" of {total:,}"
        more = "" if last == total else f" For the next: --offset {last}"
        note(f"Hits {offset + 1:,} to {last:,}{whole}.{more}")


def _named(row: dict[str, Any]) -> str:
    return f'{row["sense"]} "{row["label"]}"' if row["label"] else row["sense"] or "untagged"


def _snippet(hit: dict[str, Any], several_terms: bool) -> str:
    """The words around the hit, and around the nearest use of each term that lies beyond them."""
    from wsi_assets.query.search import surroundings

    text = plain(hit["text"])
    first, last = surroundings(text, hit["start"], hit["end"], 70)
    stretches, seen = [(first, last)], set()
    for start, end in sorted(hit["highlights"], key=lambda span: abs(span[0] - hit["start"])):
        is_new = several_terms and text[start:end].lower() not in seen
        if is_new and not first <= start < end <= last:
            stretches.append(surroundings(text, start, end, 25))
        seen.add(text[start:end].lower())
    line, done = "", 0
    for first, last in sorted(stretches):
        if first > done + 1:
            line, done = line + (" … " if line else "…"), first
        for start, end in hit["highlights"]:
            if done <= start < last:
                line, done = line + text[done:start] + bold(text[start:end]), end
        line, done = line + text[done:last], max(done, last)
    return line + "…" * (done < len(text))


def export(
    name: Name,
    what: Annotated[str, typer.Argument(help="documents, tagged, senses or vectors.")],
    path: Annotated[Path, typer.Argument(help="Its extension picks the format.")],
    as_json: AsJson = False,
) -> None:
    """Write the documents, tags, senses or vectors to a file."""
    from wsi_assets.query.export import export as write

    write(open_result(name), what, path)
    if as_json:
        print_json({"path": str(path), "bytes": path.stat().st_size})
    else:
        note(f"Wrote {path}")
