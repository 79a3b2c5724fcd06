"""Replace nested, bracketed constructs from the inside out, in linear time."""

import re
from collections.abc import Callable

# Text is copied once for each level that keeps it, so the depth needs a bound. Real pages stay
# far below this one.
_MAX_DEPTH = 40


def replace_nested(
    text: str,
    brackets: re.Pattern[str],
    render: Callable[[str], str],
    salvage: Callable[[str], str],
) -> str:
    """Replace each bracketed body with `render(body)`, and drop stray closing brackets.

    `brackets` matches both ends and has one group, which takes part only in an opening one.
    What follows a bracket that never closes goes through `salvage`.
    """
    pieces = brackets.split(text)
    output = [pieces[0]]
    starts: list[int] = []
    for opening, following in zip(pieces[1::2], pieces[2::2], strict=True):
        if opening is not None:
            starts.append(len(output))
        elif starts:
            start = starts.pop()
            output[start:] = [render("".join(output[start:])) if len(starts) < _MAX_DEPTH else ""]
        output.append(following)
    salvaged = []
    for start in reversed(starts):
        salvaged.append(salvage("".join(output[start:])))
        del output[start:]
    return "".join(output + salvaged[::-1])


def after_paragraph(text: str) -> str:
    """All but the first paragraph: the most that an unclosed construct may take with it."""
    end = re.search(r"\n[ \t]*\n|\n=", text)
    return text[end.start() :] if end else ""
