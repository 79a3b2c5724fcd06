"""Reduce wikitext's links to the words that a reader sees."""

import re

from wsi_assets.sources.nesting import replace_nested

HIDDEN_NAMESPACES = frozenset({"file", "image", "media", "category"})

_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:\n]*+\|)?([^\[\]|:\n]++)\]\]")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:|mailto:)?//[^\s\[\]]*+ *+([^\[\]]*+)\]")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_NOT_LANGUAGES = ("doi", "hdl", "voy", "wp")
_MEDIA_FILE = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm)\s*$", re.I)


def resolve_links(text: str, hidden: frozenset[str] = HIDDEN_NAMESPACES) -> str:
    """Keep links' labels. Drop links to other languages and into the `hidden` namespaces."""
    if "[" not in text and "]]" not in text:
        return text
    # Joining a split keeps the groups as `sub` would, without a Python call for each link.
    text = "".join(_EXTERNAL_LINK.split("".join(_PLAIN_LINK.split(text))))

    def salvage(rest: str) -> str:
        line, newline, following = rest.partition("\n")
        return _label(line, hidden) + newline + following

    return replace_nested(text, ("[[", "]]"), lambda body: _label(body, hidden), salvage)


def _label(body: str, hidden: frozenset[str]) -> str:
    target, pipe, label = body.partition("|")
    prefix, colon, _ = target.partition(":")
    if colon and prefix:
        if prefix.strip().lower() in hidden or _MEDIA_FILE.search(target):
            return ""
        if not pipe and _LANGUAGE.fullmatch(prefix) and prefix not in _NOT_LANGUAGES:
            return ""
    if pipe and not label:
        return target.partition(" (")[0]
    return label or target.removeprefix(":")
