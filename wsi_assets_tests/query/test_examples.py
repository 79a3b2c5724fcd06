import re

import pytest

from wsi_assets.query.ambiguous import ambiguous_words
from wsi_assets.query.graph import substitute_graph
from wsi_assets.query.shares import differing_words_by
from wsi_assets_tests.conftest import Wsi
from wsi_assets_tests.texts import MODEL

_ODD = [
    "Nobody in the village believed that old {} Jenkins had ever worked for the post office.",
    "He was told in no uncertain terms to stop trying to {} his way out of paying the bill.",
    "The software that they sold was called {} and it crashed whenever anyone saved a file.",
]
_USUAL = [
    "After the storm had passed, the ships sailed into the harbour and dropped their anchors.",
    "Fishing boats return to the harbour every evening with whatever they have caught at sea.",
    "A stone wall protects the harbour from high waves during the long winter months.",
    "Our ferry left the harbour at dawn, and reached the nearest island about noon.",
    "Large tankers cannot enter the harbour because its water is much too shallow for them.",
    "They built a lighthouse at the mouth of the harbour to guide vessels through fog.",
]
_HEADED = [
    "Orchards\nFarmers here grow apples and pears, which they sell at markets along the coast.",
    "Orchards\nMost trees were planted a century ago by settlers who came from the north.",
    "See also the list below:\nGardens\nMeadows\nOrchards\nVineyards\nWoods",
    "Orchards\nFruit is picked by hand in autumn and stored in cool sheds until spring.",
    "We walked through the orchard while its branches were still heavy with ripe plums.",
    "Late frost can ruin an orchard in a single night, once all of the blossom has opened.",
    "My grandmother kept bees in her orchard so that she would get both honey and cherries.",
]
_REPEATED = [
    *(
        f"In {n} the census counted more residents in this town than it had before."
        for n in range(4)
    ),
    "Every ten years a census is taken, and each household has to fill in a long form.",
    "Historians rely on the census when they want to know how ordinary people once lived.",
]


@pytest.fixture(scope="module")
def prose(tmp_path_factory):
    """Its words are too rare to be split. The worst uses of each come first."""
    wsi = Wsi(tmp_path_factory.mktemp("prose"))
    texts = [*(text.format("harbour") for text in _ODD), *_USUAL, *_HEADED, *_REPEATED]
    rows = [{"id": f"{n:02}", "text": text} for n, text in enumerate(texts)]
    wsi("add", "prose", wsi.write(rows), "--model", MODEL, "--shards", 1)
    wsi.set("prose", min_occurrences=50)
    wsi("run", "prose", "--until", "tagged_corpus")
    return wsi


def examples(wsi, word):
    (sense,) = wsi.json("senses", "prose", word)
    assert len(sense["examples"]) == 3
    for text, (start, end) in zip(sense["examples"], sense["highlights"], strict=True):
        assert text[start:end] == word
    return set(sense["examples"])


@pytest.mark.parametrize("method", ["refined", "paper"])
def test_a_lone_sense_shows_its_usual_uses_and_not_its_first(prose, tmp_path, method):
    wsi = prose.copied(tmp_path)
    wsi.set("prose", method=method, shards=2)
    wsi("run", "prose", "--until", "tagged_corpus")
    assert examples(wsi, "harbour") <= set(_USUAL)


def test_headings_and_lists_give_way_to_sentences(prose):
    assert examples(prose, "orchard") == set(_HEADED[-3:])


def test_wording_that_repeats_is_shown_once(prose):
    assert examples(prose, "census") > set(_REPEATED[-2:])


def test_examples_whose_text_has_gone_are_replaced(prose, tmp_path):
    wsi, shown = prose.copied(tmp_path), examples(prose, "harbour")
    gone = min(shown)
    rows = [row for row in wsi.exported("prose", "documents") if row["text"] != gone]
    wsi.set("prose", refresh_share=0.5, source=[str(wsi.write(rows))])
    wsi("run", "prose", "--until", "tagged_corpus")
    assert wsi.result("prose").inventory.typical("harbour", {}) == (
        prose.result("prose").inventory.typical("harbour", {})
    )
    assert shown - examples(wsi, "harbour") == {gone}


def test_a_merged_sense_shows_examples_of_each_part(changeable):
    parts = [sense["sense"] for sense in changeable.json("senses", "bass", "bass")]
    changeable("edit", "bass", "merge", *parts)
    (merged,) = changeable.json("senses", "bass", "bass")
    watery = {bool(re.search("lake|river|pond|reservoir", text)) for text in merged["examples"]}
    assert watery == {True, False}


def test_answers_without_examples_read_no_text(finished):
    result = finished.result("bass")
    result.passages = None
    assert substitute_graph(result, "bass")["nodes"]
    assert ambiguous_words(result, 5)
    assert differing_words_by(result, "topic")
