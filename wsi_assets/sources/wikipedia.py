"""Read the articles of a MediaWiki XML dump."""

import re
from collections.abc import Iterator

from wsi_assets.sources.document import BadRecord, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.wikitext import clean_wikitext
from wsi_assets.sources.wikitext_links import HIDDEN_NAMESPACES
from wsi_assets.sources.xml_records import Element, read_elements, without_id

# For excerpts that have neither <siteinfo> nor <ns>.
_USUAL_NAMESPACES = HIDDEN_NAMESPACES | {
    "talk", "user", "wikipedia", "project", "mediawiki", "template",
    "help", "portal", "book", "draft", "module", "special",
}  # fmt: skip
_FILE_AND_CATEGORY_KEYS = ("-2", "6", "14")
_REDIRECT = re.compile(r"\s*#redirect", re.I)


def read_wikipedia(file: SourceFile) -> Iterator[Document]:
    namespaces, hidden = _USUAL_NAMESPACES, HIDDEN_NAMESPACES
    number = 1
    for element in read_elements(file.path, "page", "siteinfo"):
        if isinstance(element, BadRecord):
            yield element.at(f"page {number}")
        elif str(element.tag).endswith("siteinfo"):
            names = {n.get("key"): n.text.lower() for n in element.iter("{*}namespace") if n.text}
            namespaces = frozenset(names.values()) or namespaces
            hidden |= {names[key] for key in _FILE_AND_CATEGORY_KEYS if key in names}
            continue
        elif page_id := element.findtext("{*}id", "").strip():
            yield _document(page_id, element, namespaces, hidden)
        else:
            yield without_id(element).at(f"page {number}")
        number += 1


def _document(
    page_id: str, page: Element, namespaces: frozenset[str], hidden: frozenset[str]
) -> Document:
    title = page.findtext("{*}title", "").strip()
    if not _is_article(title, page.findtext("{*}ns"), namespaces):
        return Document(page_id, title=title, dropped="other_namespace")
    revisions = page.findall("{*}revision")
    wikitext = revisions[-1].findtext("{*}text", "") if revisions else ""
    if page.find("{*}redirect") is not None or _REDIRECT.match(wikitext):
        return Document(page_id, title=title, dropped="redirect")
    return Document(page_id, clean_wikitext(wikitext, hidden), title)


def _is_article(title: str, namespace: str | None, namespaces: frozenset[str]) -> bool:
    if namespace is not None:
        return namespace.strip() == "0"
    prefix, colon, _ = title.lower().partition(":")
    return not (colon and (prefix in namespaces or prefix.removesuffix(" talk") in namespaces))
