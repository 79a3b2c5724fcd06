"""Turn wikitext into paragraphs of running text.

Each pattern stops at the next place where it could start again, and nesting is left to a stack,
so the time is linear even on broken markup.
"""

import re
from collections.abc import Iterator

from wsi_assets.sources.nesting import after_paragraph, replace_nested
from wsi_assets.sources.wiki_residue import tidy_paragraph
from wsi_assets.sources.wikitext_links import HIDDEN_NAMESPACES, resolve_links
from wsi_assets.sources.wikitext_templates import render_template

_COMMENT = re.compile(r"<!--.*?-->", re.S)
_OPAQUE_ELEMENT = re.compile(
    r"<(ref|references|nowiki|math|chem|ce|gallery|imagemap|timeline|score|graph|hiero|mapframe"
    r"|pre|source|syntaxhighlight|table|includeonly|templatedata|inputbox)(?=[\s/>])[^<>]*+"
    r"(?:(?<=/)>|>([^<]*+(?:<(?!/?\1\b)[^<]*+)*)</\1\s*>)",
    re.I,
)
_SIMPLE_FORMULA = re.compile(r"[\w .,+=()/-]{1,30}")
_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'*=_!"}
_TABLE_INDENT = re.compile(r"\n[ \t:]++(?=\{\||\|\})")
_BOLD_HEADING = re.compile(r"\n'''[^'\n.]{1,80}+''':? *(?=\n[\n*#])")
_EMPHASIS = re.compile(r"''(?:'''|')?")
_SWITCH = re.compile(r"__[A-Z]++__")
_BLOCK_TAG = re.compile(r"</?(?:blockquote|p|li|poem)\b[^<>]*+>", re.I)
_REFERENCE_HEADING = re.compile(
    r"\b(?:references|(?:foot)?notes|citations|sources|bibliograph|reading|external links|see also"
    r"|works|publications|writings|books|literature|discography|filmography)",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?;。][\"”’)]?$")
_CITATION = re.compile(r"ISBN|\bpp?\. ?\d|://|\(\d{4}\)[.,:]")
_MIN_LIST_ITEM_WORDS = 6


def clean_wikitext(wikitext: str, hidden: frozenset[str] = HIDDEN_NAMESPACES) -> str:
    """The page's prose. `hidden` holds the wiki's names for files and categories, in lower case."""
    text = _OPAQUE_ELEMENT.sub(_opaque_text, _without_comments(wikitext))
    text = replace_nested(text, ("{{", "}}"), render_template, after_paragraph)
    text = _TABLE_INDENT.sub("\n", "\n" + text)
    text = replace_nested(text, ("\n{|", "\n|}"), lambda _: "\n\n", after_paragraph)
    text = _BOLD_HEADING.sub("\n", resolve_links(text, hidden))
    text = _SWITCH.sub("", _EMPHASIS.sub("", text))
    return "\n\n".join(filter(None, _paragraphs(_BLOCK_TAG.sub("\n\n", text))))


def _without_comments(text: str) -> str:
    # Past the last "-->" no comment can close, and searching from each opening would be quadratic.
    closed, mark, rest = text.rpartition("-->")
    kept, *unclosed = rest.split("<!--")
    return "".join([_COMMENT.sub("", closed + mark), kept, *map(after_paragraph, unclosed)])


def _opaque_text(element: re.Match[str]) -> str:
    name, content = element[1].lower(), element[2] or ""
    if name == "nowiki" or (name == "math" and _SIMPLE_FORMULA.fullmatch(content)):
        return content.translate(_AS_ENTITIES)
    return ""


def _paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    references_level = 0
    for line in map(str.strip, (text + "\n").split("\n")):
        if line and line[0] not in "=*#:;|!" and not line.startswith("----"):
            lines.append(line)
            continue
        if lines:
            yield tidy_paragraph(" ".join(lines))
            lines = []
        if line.startswith("="):
            level = len(line) - len(line.lstrip("="))
            if not references_level or level <= references_level:
                references_level = level if _REFERENCE_HEADING.search(line) else 0
        elif line.startswith(("*", "#", ":", ";")) and not references_level:
            yield _list_item(line)


def _list_item(line: str) -> str:
    """An item is running text only if it reads as a sentence."""
    item = line.lstrip("*#:; ")
    if item.count(" ") + 1 < _MIN_LIST_ITEM_WORDS or _CITATION.search(item):
        return ""
    item = tidy_paragraph(item)
    is_indented_prose = line.startswith(":")
    return item if is_indented_prose or _SENTENCE_END.search(item[-2:]) else ""
