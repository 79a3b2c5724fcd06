"""Give the words of the templates that sit inside sentences. All others give nothing.

A dump's own template definitions are not run: most are Lua, and excerpts lack them.
"""

import re
from collections.abc import Callable

from wsi_assets.sources.dates import MONTHS, month_number
from wsi_assets.sources.wikitext_links import resolve_links

_Arguments = dict[str, str]
"""By name. Unnamed arguments are "1", "2" and so on."""

_NAMED_ARGUMENT = re.compile(r"\s*+([\w -]++)=(.*)", re.S)
_RANGE_WORDS = {"-": "–", "–": "–", "+/-": " ± ", "to(-)": " to ", "and(-)": " and "} | {
    word: f" {word} " for word in ("to", "and", "or", "by", "x", "×")
}
_UNITS = {"C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "cuft": "cu ft"}


def render_template(body: str) -> str:
    """The words for `{{body}}`, whose inner templates are already replaced."""
    written = body.partition("|")[0].partition(":")[0]
    name = written.strip().lower().replace("_", " ")
    render = _TEMPLATES.get("lang-" if name.startswith("lang-") else name)
    if render is None:
        return ""
    return render(_arguments(resolve_links(body[len(written) + 1 :])))


def _arguments(text: str) -> _Arguments:
    arguments, position = {}, 0
    for argument in text.split("|"):
        if named := _NAMED_ARGUMENT.match(argument):
            arguments[named[1].strip()] = named[2].strip()
        else:
            position += 1
            arguments[str(position)] = argument.strip()
    return arguments


def _unnamed(arguments: _Arguments) -> list[str]:
    return [value for name, value in arguments.items() if name.isdecimal() and value]


def _filled(pattern: str) -> Callable[[_Arguments], str]:
    """Put the arguments in the places of $1, $2 and $3."""
    return lambda arguments: re.sub(r"\$(\d)", lambda n: arguments.get(n[1], ""), pattern)


def _last(arguments: _Arguments) -> str:
    return "".join(_unnamed(arguments)[-1:])


def _measure(arguments: _Arguments) -> str:
    values = _unnamed(arguments)
    unit = 1
    while unit + 1 < len(values) and values[unit] in _RANGE_WORDS:
        unit += 2
    amount = "".join(_RANGE_WORDS.get(value, value) for value in values[:unit])
    # In "6|ft|2|in|m" a second amount follows, but in "6|ft|2" the number is a precision.
    in_two_units = len(values) > unit + 2 and values[unit + 1].isdecimal()
    units = values[unit : unit + (3 if in_two_units else 1)]
    return " ".join([amount, *(_UNITS.get(name, name) for name in units)])


def _date(arguments: _Arguments) -> str:
    month = month_number(arguments.get("2", ""))
    parts = (arguments.get("3", "").lstrip("0"), month and MONTHS[month - 1], arguments.get("1"))
    return " ".join(str(part) for part in parts if part)


def _as_of(arguments: _Arguments) -> str:
    return arguments.get("alt") or f"{'as' if 'lc' in arguments else 'As'} of {_date(arguments)}"


def _fraction(arguments: _Arguments) -> str:
    values = _unnamed(arguments)
    if len(values) == 1:
        values.insert(0, "1")
    return " ".join([*values[:-2], "/".join(values[-2:])])


def _value(arguments: _Arguments) -> str:
    power = f"×10^{arguments['e']}" if "e" in arguments else ""
    unit = arguments.get("u") or arguments.get("ul", "")
    return f"{arguments.get('1', '')}{power} {unit}".rstrip()


def _quotation(arguments: _Arguments) -> str:
    return f"\n\n{arguments.get('text') or arguments.get('quote') or arguments.get('1', '')}\n\n"


_RENDERERS: dict[str, Callable[[_Arguments], str]] = {
    "nowrap, nobr, small, smaller, big, larger, em, strong, var, mvar, math, sub, sup, sc, "
    "smallcaps, small caps, abbr, tooltip, code, mono, formatnum, lang-, nihongo, ill, "
    "interlanguage link, flag, flagcountry, unicode, polytonic, nq, linktext, vanchor, "
    "visible anchor, not a typo, keypress, key press, lc, uc, nts, oldstyledate": _filled("$1"),
    "lang, langx, rtl-lang, script, color": _filled("$2"),
    "transl, transliteration, resize": _last,
    "convert, cvt": _measure,
    "birth date, birth date and age, death date, death date and age, start date, end date, "
    "start date and age, date, dts": _date,
    "as of": _as_of,
    "frac, sfrac, fraction": _fraction,
    "val": _value,
    "quote, blockquote, quotation, cquote, bquote": _quotation,
    "chem, chem2, sic": lambda arguments: "".join(_unnamed(arguments)),
    "circa, c.": _filled("c. $1"),
    "us$, usd": _filled("US$$1"),
    "e": _filled("×10^$1"),
    "angbr, angle bracket": _filled("⟨$1⟩"),
    "uss": _filled("USS $1"),
    "hms": _filled("HMS $1"),
    "ship": _filled("$1 $2"),
    "nbsp, space, spaces, thinsp": _filled(" "),
    "ndash, en dash": _filled("–"),
    "mdash, em dash": _filled("—"),
    "snd, spnd, snds, spaced ndash, spaced en dash": _filled(" – "),
    "', `": _filled("&#39;"),
    "'s": _filled("&#39;s"),
    "=": _filled("&#61;"),
    "pi": _filled("π"),
}
_TEMPLATES = {name: render for names, render in _RENDERERS.items() for name in names.split(", ")}
