"""`wsi add`."""

from pathlib import Path
from typing import Annotated

import typer

from wsi_assets.cli.terminal import AsJson, Name, note, print_json


def _option(text: str) -> object:
    return typer.Option(help=text, show_default=False)


def add(
    name: Name,
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    model: Annotated[str | None, _option("A Hugging Face name, or a folder.")] = None,
    method: Annotated[str | None, _option("refined (the default) or paper.")] = None,
    shards: Annotated[int | None, _option("Chosen from the source's size if left out.")] = None,
    language: Annotated[str | None, _option("A code such as en.")] = None,
    text_column: Annotated[str | None, _option("A table's column of text.")] = None,
    id_column: Annotated[str | None, _option("A table's column of ids.")] = None,
    title_column: Annotated[str | None, _option("A table's column of titles.")] = None,
    date_column: Annotated[str | None, _option("A table's column of dates.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Change a corpus's source.")] = False,
    as_json: AsJson = False,
) -> None:
    """Declare a corpus of files or folders, recognising their format."""
    from wsi_assets.config import Home
    from wsi_assets.declaring import declare

    options = {
        "model": model,
        "method": method,
        "shards": shards,
        "language": language,
        "text_column": text_column,
        "id_column": id_column,
        "title_column": title_column,
        "date_column": date_column,
    }
    home = Home.at()
    given = {key: value for key, value in options.items() if value is not None}
    settings, found = declare(home, name, paths, given, replace)
    for path, reason in list(found.skipped.items())[:5]:
        note(f"Skipping {path}: {reason}")
    if len(found.skipped) > 5:
        note(f"Skipping {len(found.skipped) - 5:,} more files.")
    if as_json:
        print_json(settings.model_dump())
        return
    formats = ", ".join(sorted({file.format for file in found.files}))
    typer.echo(
        f'Added "{name}" to {home.settings_file}\n'
        f"  files   {len(found.files):,} ({formats})\n"
        f"  model   {settings.model}\n"
        f"  method  {settings.method}\n"
        f"  shards  {settings.shards}\n"
        f"Next: wsi run {name}"
    )
