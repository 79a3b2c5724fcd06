"""Readers for the three SemEval tasks on word sense induction."""

import difflib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from wsi_assets.errors import SourceError
from wsi_assets.evaluation import scorers
from wsi_assets.evaluation.benchmark import Benchmark, Instance, files_in
from wsi_assets.evaluation.keys import read_key
from wsi_assets.substitutes.languages import lookup_table
from wsi_assets.substitutes.words import find_words


def read_lexical_sample(path: Path) -> Iterator[Instance]:
    """Senseval's XML: `lexelt`, `instance`, and a `context` whose first `head` is the target."""
    for lexelt in _parsed(path).iter("lexelt"):
        for instance in lexelt.iter("instance"):
            head = instance.find("context//head")
            target = "" if head is None else "".join(head.itertext())
            if not (target.strip() and instance.get("id") and lexelt.get("item")):
                raise SourceError(
                    f"{path}, line {instance.sourceline}: an instance needs an id, a <head> in its"
                    " <context>, and an item on its <lexelt>."
                )
            before, after = _around(instance.find("context"), head)
            yield Instance.between(lexelt.get("item"), instance.get("id"), before, target, after)


def semeval2007(folder: Path) -> Benchmark:
    """With the training text, both parts are clustered together, as the entries did."""
    gold = read_key(files_in(folder, "senseinduction_test.key")[0])
    train = read_key(files_in(folder, "senseinduction_train.key")[0])
    if whole := sorted(folder.rglob("English_sense_induction.xml")):
        instances = list(read_lexical_sample(whole[0]))
    else:
        # The task numbers a word's training instances from 1, and then its test instances.
        instances = []
        for path in sorted(folder.rglob("english-lexical-sample.train.xml"))[:1]:
            instances += _numbered(path, Counter())
        test = files_in(folder, "english-lexical-sample.test.xml")[0]
        instances += _numbered(test, Counter(line.word for line in train))
    read = {instance.id for instance in instances}
    has_training_text = any(line.instance in read for line in train)
    return Benchmark(
        instances,
        gold,
        partial(scorers.semeval2007, gold, train=train if has_training_text else None),
        graded=True,
        entries={path.stem: read_key(path) for path in sorted(folder.glob("systems/*.key"))},
    )


def _numbered(path: Path, taken: Counter[str]) -> Iterator[Instance]:
    for instance in read_lexical_sample(path):
        taken[instance.word] += 1
        yield replace(instance, id=f"{instance.word}.{taken[instance.word]}")


def semeval2010(folder: Path) -> Benchmark:
    gold = read_key(files_in(folder, "unsup_eval/keys/all.key")[0])
    lemmas = lookup_table("en")
    instances = []
    for path in files_in(folder, "test_data/*/*.xml"):
        for element in _parsed(path).iterchildren(etree.Element):
            marked = element.find("TargetSentence")
            before, after = _around(element, marked)
            start, end = _find_form(marked.text, path.stem.partition(".")[0], lemmas)
            parts = before + marked.text[:start], marked.text[start:end], marked.text[end:] + after
            instances.append(Instance.between(path.stem, element.tag, *parts))
    return Benchmark(instances, gold, partial(scorers.semeval2010, gold))


def _find_form(sentence: str, lemma: str, lemmas: dict[str, str]) -> tuple[int, int]:
    """The task marks only the sentence. Take its first form of the lemma, else the likest word."""
    words = find_words([sentence])
    forms = [words.forms[form].lower() for form in words.form]
    own = [form for form in forms if lemma in (form, lemmas.get(form))]
    place = forms.index((own or difflib.get_close_matches(lemma, forms, 1, 0))[0])
    return int(words.start[place]), int(words.end[place])


def semeval2013(folder: Path) -> Benchmark:
    gold = read_key(files_in(folder, "gold/all.key")[0])
    instances = [
        Instance(path.stem, e.get("id"), e.text, int(e.get("tokenStart")), int(e.get("tokenEnd")))
        for path in files_in(folder, "xml-format/*.xml")
        for e in _parsed(path).iter("instance")
    ]
    return Benchmark(instances, gold, partial(scorers.semeval2013, gold), graded=True)


def _parsed(path: Path) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.parse(path, parser).getroot()
    except etree.XMLSyntaxError as error:
        raise SourceError(f"{path} is not well-formed XML: {error.msg}.") from None


def _around(outer: Any, inner: Any) -> tuple[str, str]:
    """The text of `outer` before and after its descendant `inner`."""
    whole = "".join(outer.itertext())
    before = ""
    for event, element in etree.iterwalk(outer, events=("start", "end")):
        if element is inner:
            break
        before += (element.text if event == "start" else element.tail) or ""
    return before, whole[len(before) + len("".join(inner.itertext())) :]
