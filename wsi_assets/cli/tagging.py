"""`wsi tag`."""

import codecs
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from wsi_assets.cli.terminal import AsJson, Name, open_result, plain
from wsi_assets.errors import SourceError

_BYTES_AT_ONCE = 4_000_000


def tag(
    name: Name,
    text: Annotated[
        str | None, typer.Argument(help="Left out, each line of standard input is a text.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Tag new text with the corpus's senses."""
    from wsi_assets.new_text import TextTagger

    tagger = TextTagger(open_result(name))
    batches: Iterable[list[str]] = _arriving_lines() if text is None else [[text]]
    opening = "["
    for texts in batches:
        tagged = tagger.tag(texts)
        if as_json:
            typer.echo(opening + ",\n".join(map(json.dumps, tagged)), nl=False)
            opening = ",\n"
        else:
            typer.echo("\n".join(map(_with_tags, texts, tagged, strict=True)))
    if as_json:
        typer.echo("[]" if opening == "[" else "]")


def _arriving_lines() -> Iterator[list[str]]:
    """All the lines that have come so far: a file's go in large batches, and typed ones singly."""
    from wsi_assets.sources.streams import MAX_RECORD

    utf8 = codecs.getincrementaldecoder("utf-8-sig")()
    decoder, rest = io.IncrementalNewlineDecoder(utf8, translate=True), ""
    while True:
        arrived = os.read(sys.stdin.fileno(), _BYTES_AT_ONCE)
        try:
            *lines, rest = (rest + decoder.decode(arrived, final=not arrived)).split("\n")
        except UnicodeDecodeError:
            raise SourceError("Standard input is not UTF-8 text. Save it as UTF-8.") from None
        if len(rest) > MAX_RECORD:
            raise SourceError(f"A line has more than {MAX_RECORD:,} characters. Split it.")
        if rest and not arrived:
            lines.append(rest)
        if lines:
            yield lines
        if not arrived:
            return


def _with_tags(text: str, tags: list[dict[str, Any]]) -> str:
    parts, done = [], 0
    for each in tags:
        parts += [text[done : each["start"]], each["sense"]]
        done = each["end"]
    return plain("".join([*parts, text[done:]]))
