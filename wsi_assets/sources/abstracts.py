"""Take out of an abstract what its authors did not write."""

import re

from wsi_assets.sources.document import Document

PLACEHOLDER = "placeholder_abstract"
_LONGEST_PLACEHOLDER = 100
_PLACEHOLDER = re.compile(
    r"\W*(?:abstracts?\W+)?(?:"
    r"(?:no|without|this (?:\w+ ){1,2}(?:has no|does not have an?)|there is no)"
    r" (?:abstract|summary)(?: (?:is|was))?(?: (?:available|provided|found|required|needed|given))?"
    r"(?: for this \w+)?"
    r"|(?:an? )?(?:(?:abstract|summary) )?(?:is )?"
    r"(?:not (?:available|applicable|provided|required)|unavailable)(?: for this \w+)?"
    r"|n/?a|n\.a|none|null|nan|no abstract text|abstract|)\W*",
    re.I,
)

_LONGEST_NOTICE = 400
_HINTS = ("©", "copyright", "rights reserved", "published by", "(c)")
_NOTICE = re.compile(
    r"(?:^|(?<=[.!?)\]”\"]))\s*\(?"
    r"(?:©|\([Cc]\) ?(?:19|20)\d\d|(?:Crown )?(?:Copyright|COPYRIGHT):? ?(?:©|\([Cc]\)|\d{4}|by )"
    r"|Published by |All [Rr]ights [Rr]eserved"
    r"|Psyc(?:INFO|Info) Database Record)"
    r"|\s+(?:Copyright )?© ?(?:19|20)\d\d|\s*This article is protected by copyright"
)
_SMALL_WORD = re.compile(r"(?<![\w./-])[a-z]{3,}\b(?![./:]\S)")
# A sentence that only opens like a notice has words beyond these.
_NOTICE_WORDS = frozenset(
    """access all and any are article articles author authors behalf commercial company copyright
    distributed domain employee employees employer exclusive expressly for government granted
    group held its licence license licensed licensee non number open otherwise owner part
    permission permissions permitted please protected public publication published publishing
    reserved reuse right rights see stated terms text the their this trading under unless use visit
    work""".split()  # noqa: SIM905
)
_MOST_OTHER_WORDS = 1


def is_placeholder(abstract: str) -> bool:
    return len(abstract) <= _LONGEST_PLACEHOLDER and bool(_PLACEHOLDER.fullmatch(abstract))


def without_boilerplate(document: Document) -> Document:
    """Cut a copyright ending off the text, and drop a record that has no real abstract."""
    text = document.text.strip()
    if not text:
        document.dropped = "no_abstract"
        return document
    if (notice := _notice_start(text)) is not None:
        text = text[:notice].rstrip()
    if is_placeholder(text):
        document.dropped = PLACEHOLDER
    elif notice is not None:
        document.text, document.trimmed = text, "copyright_ending"
    return document


def _notice_start(text: str) -> int | None:
    start = max(0, len(text) - _LONGEST_NOTICE)
    ending = text[start:].lower()
    if not any(hint in ending for hint in _HINTS):
        return None
    for notice in _NOTICE.finditer(text, start):
        # A notice may also stand first, with the abstract after it.
        if "©" in notice[0] and notice.start():
            return notice.start()
        words = _SMALL_WORD.findall(text, notice.end())
        if sum(word not in _NOTICE_WORDS for word in words) <= _MOST_OTHER_WORDS:
            return notice.start()
    return None
