"""The last step for Wikipedia text: HTML, and the gaps that removed markup leaves."""

import html
import re

_BREAKING_TAG = re.compile(
    r"</?(?:br|p|div|li|ul|ol|dl|dd|dt|hr|center|blockquote|poem|t[dhr]|h[1-6])\b[^<>]*+>", re.I
)
# Only known names count as tags, so that "x<y and y>z" survives.
_INLINE_TAG = re.compile(
    r"</?(?:[abiqsu]|sub|sup|span|small|big|font|em|strong|code|tt|kbd|samp|var|cite|abbr|dfn|del"
    r"|ins|strike|mark|bdi|wbr|ruby|r[bpt]|time|ref|references|nowiki|math|section|noinclude"
    r"|onlyinclude|includeonly|templatestyles|gallery|table|pre|source|syntaxhighlight)"
    r"(?:\s[^<>=]*+=[^<>]*+|[\s/]*+)>",
    re.I,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_INVISIBLE = "\u00ad\u200b\u200e\u200f\ufeff"
_GAPPED_BRACKETS = re.compile(r" \((?:(?=[ ,;:)])|(?=[^()]*+(?<=[ ,;])\)))([^()]*+)\)")
# Finds in one quick pass whether either of the next two can match.
_ODD_STOP = re.compile(r"[,;.](?<=[ ,;].)")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,;.](?:[ ,;]|$))")
_DOUBLED_STOP = re.compile(r"[,;](?=[,;]|\.(?!\S))")
_LETTER = re.compile(r"[^\W\d_]")


def tidy_paragraph(text: str) -> str:
    """One line of plain text, or nothing if no words are left."""
    if "<" in text:
        text = _INLINE_TAG.sub("", _BREAKING_TAG.sub(" ", text))
    if "&" in text:
        text = unescape(text)
    if not text.isascii():
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
    text = _GAPPED_BRACKETS.sub(_close_gaps, " ".join(text.split()))
    if _ODD_STOP.search(text):
        text = _DOUBLED_STOP.sub("", _SPACE_BEFORE_STOP.sub("", text))
    text = text.lstrip(",; ")
    return text if _LETTER.search(text) else ""


def unescape(text: str) -> str:
    # `html.unescape` alone also reads entities without a semicolon, as in "copy&paste&notes".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _close_gaps(brackets: re.Match[str]) -> str:
    inside = brackets[1].strip(" ,;:")
    return f" ({inside})" if inside else ""
