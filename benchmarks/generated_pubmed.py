"""A made-up PubMed file with the shape of a real one: most of its bytes are not abstracts."""

import gzip
import random
from xml.sax.saxutils import escape

from lxml import etree

from wsi_assets.config import CALIBRATION_TEXT

_LABELS = ["BACKGROUND", "METHODS", "RESULTS", "CONCLUSIONS"]


def write_pubmed(path, records, seed=0):
    generator = random.Random(seed)
    words = escape(CALIBRATION_TEXT.read_text("utf-8")).split()
    with gzip.open(path, "wb", compresslevel=6) as file:
        file.write(b'<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
        for number in range(records):
            record = etree.fromstring(_record(34_000_000 + number, generator, words))
            etree.indent(record, level=1)
            file.write(b"  " + etree.tostring(record, encoding="utf-8") + b"\n")
        file.write(b"</PubmedArticleSet>\n")
    return path


def _record(pmid, generator, words):
    def say(count):
        start = generator.randrange(len(words) - count)
        return " ".join(words[start : start + count])

    def some(share, most, make):
        count = generator.randint(1, most) if generator.random() < share else 0
        return "".join(make() for _ in range(count))

    def listed(name, items):
        return f"<{name}>{items}</{name}>" if items else ""

    def date(name, attributes=""):
        day = generator.randint(1, 28)
        return f"<{name}{attributes}><Year>2021</Year><Month>06</Month><Day>{day}</Day></{name}>"

    def section(count, attributes=""):
        markup = f" <i>{say(2)}</i> ± " if generator.random() < 0.2 else " "
        halves = f"{say(count // 2)}{markup}{say(count // 2)}"
        return f"<AbstractText{attributes}>{halves}</AbstractText>"

    def author():
        return (
            f'<Author ValidYN="Y"><LastName>{say(1)}</LastName><ForeName>{say(1)}</ForeName>'
            f"<Initials>A</Initials><AffiliationInfo><Affiliation>{say(20)}</Affiliation>"
            "</AffiliationInfo></Author>"
        )

    def reference():
        return (
            f"<Reference><Citation>{say(generator.randint(5, 20))}</Citation><ArticleIdList>"
            f'<ArticleId IdType="pubmed">{generator.randrange(pmid)}</ArticleId>'
            "</ArticleIdList></Reference>"
        )

    def heading():
        name = f'<DescriptorName UI="D0{generator.randrange(99_999)}" MajorTopicYN="N">'
        return f"<MeshHeading>{name}{say(2)}</DescriptorName></MeshHeading>"

    kind = generator.random()
    labelled = "".join(section(60, f' Label="{label}"') for label in _LABELS)
    abstract = "" if kind < 0.1 else labelled if kind < 0.4 else section(200)
    keywords = some(0.7, 9, lambda: f'<Keyword MajorTopicYN="N">{say(2)}</Keyword>')
    history = "".join(date("PubMedPubDate", f' PubStatus="{step}"') for step in "abcde")
    return (
        f'<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM">'
        f'<PMID Version="1">{pmid}</PMID>{date("DateRevised")}<Article PubModel="Print"><Journal>'
        f'<ISSN IssnType="Print">0000-0000</ISSN><JournalIssue CitedMedium="Print">'
        f"<Volume>1</Volume><Issue>2</Issue>{date('PubDate')}</JournalIssue>"
        f"<Title>{say(4)}</Title></Journal><ArticleTitle>{say(14)}</ArticleTitle>"
        f'<ELocationID EIdType="doi" ValidYN="Y">10.0/{pmid}</ELocationID>'
        f"{listed('Abstract', abstract)}{listed('AuthorList', some(1, 12, author))}"
        "<Language>eng</Language><PublicationTypeList>"
        '<PublicationType UI="D016428">Journal Article</PublicationType></PublicationTypeList>'
        f"{date('ArticleDate')}</Article><MedlineJournalInfo><Country>England</Country>"
        f"<MedlineTA>{say(3)}</MedlineTA><NlmUniqueID>1</NlmUniqueID></MedlineJournalInfo>"
        f"{listed('MeshHeadingList', some(0.1, 24, heading))}{listed('KeywordList', keywords)}"
        f"</MedlineCitation><PubmedData><History>{history}</History>"
        "<PublicationStatus>ppublish</PublicationStatus><ArticleIdList>"
        f'<ArticleId IdType="pubmed">{pmid}</ArticleId></ArticleIdList>'
        f"{listed('ReferenceList', some(0.2, 80, reference))}</PubmedData></PubmedArticle>"
    )
