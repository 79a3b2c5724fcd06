"""Replace nested, bracketed constructs from the inside out, in linear time."""

import re
from collections.abc import Callable

# Text is copied once for each level that keeps it, so the depth needs a bound. Real pages stay
# far below this one.
_MAX_DEPTH = 40


def replace_nested(
    text: str,
    brackets: tuple[str, str],
    render: Callable[[str], str],
    salvage: Callable[[str], str],
) -> str:
    """Replace each bracketed body with `render(body)`, and drop stray closing brackets.

    What follows a bracket that never closes goes through `salvage`.
    """
    opening, closing = brackets
    output: list[str] = []
    starts: list[int] = []
    for piece in text.split(opening):
        if output:
            starts.append(len(output))
        first, *others = piece.split(closing)
        output.append(first)
        for following in others:
            if starts:
                start = starts.pop()
                is_shallow = len(starts) < _MAX_DEPTH
                output[start:] = [render("".join(output[start:])) if is_shallow else ""]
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
