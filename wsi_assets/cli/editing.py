"""`wsi edit`."""

from typing import Annotated, Any

import typer

from wsi_assets.cli.terminal import AsJson, Name, note, open_result, plain, print_json
from wsi_assets.errors import QueryError

_FORMS = "merge bass@1 bass@3, label bass@2 fish, undo, undo NUMBER or list"


def edit(
    name: Name,
    words: Annotated[list[str], typer.Argument(metavar="action", help=f"{_FORMS}.")],
    as_json: AsJson = False,
) -> None:
    """Merge or label senses, undo an edit, or list the edits."""
    from wsi_assets.query import editing

    result = open_result(name)
    match words:
        case ["list"]:
            return _print_history(editing.history(result), as_json)
        case ["merge", *senses]:
            done = editing.merge(result, senses)
        case ["label", sense, *text] if text:
            done = editing.label(result, sense, " ".join(text))
        case ["undo"]:
            done = editing.undo(result)
        case ["undo", number] if number.isdecimal() and len(number) < 10:
            done = editing.undo(result, int(number))
        case _:
            raise QueryError(f'"{" ".join(words)}" is not an edit. Write {_FORMS}.')
    if as_json:
        return print_json(done)
    typer.echo(f"{'Undid' if words[0] == 'undo' else 'Made'} {described(done)}")
    if done["action"] == "merge":
        note(f"The vectors follow at the next run: wsi run {name}")


def _print_history(edits: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        return print_json(edits)
    for each in edits:
        typer.echo(f"{each['time'][:10]}  {described(each)}")
    if not edits:
        note("There are no edits.")


def described(edit: dict[str, Any]) -> str:
    text = "" if edit["text"] is None else f' "{edit["text"]}"'
    problem = f" (no longer applies: {edit['problem']})" if edit["problem"] else ""
    words = " ".join([edit["action"], *edit["senses"]])
    return plain(f"edit {edit['number']}: {words}{text}{problem}")
