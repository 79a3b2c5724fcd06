import random

import numpy as np
import pyarrow as pa
from scipy.sparse.csgraph import connected_components

from wsi_assets.senses.edits import Edit, effect_of
from wsi_assets.senses.inventory import SENSES, Inventory
from wsi_assets.store.tables import BUCKETS, write_table


def played(*edits, live, successors=None):
    """Each edit is a list of senses to merge, or a sense and its label."""
    made = [
        Edit(n, "merge", "bass", edit, None, "")
        if isinstance(edit, list)
        else Edit(n, "label", "bass", [edit[0]], edit[1], "")
        for n, edit in enumerate(edits, 1)
    ]
    return effect_of(made, successors or {}, live)


def test_senses_show_as_one_exactly_when_merges_link_them():
    generator = random.Random(0)
    for _ in range(200):
        successors = {6: generator.randrange(6), 7: None}
        merges = [generator.sample(range(8), generator.randint(2, 3)) for _ in range(3)]
        links = np.zeros((6, 6))
        for merge in merges:
            heirs = [successors.get(sense, sense) for sense in merge if sense != 7]
            links[np.ix_(heirs, heirs)] = 1
        groups = connected_components(links)[1]
        merged = played(*merges, live=set(range(6)), successors=successors).merged
        shown = np.array([merged.get(sense, sense) for sense in range(6)])
        assert ((shown[:, None] == shown) == (groups[:, None] == groups)).all()
        assert not set(merged) & set(shown)


def test_label_follows_its_sense_into_a_merge_or_a_successor_that_has_none():
    assert played((1, "fish"), [0, 1], live={0, 1}).labels == {0: "fish"}
    assert played((1, "fish"), (0, "food"), [0, 1], live={0, 1}).labels == {0: "food"}
    assert played((1, "fish"), (1, ""), live={0, 1}).labels == {}
    assert played((1, "fish"), live={0}, successors={1: 0}).labels == {0: "fish"}
    clash = played((0, "food"), (1, "fish"), live={0}, successors={1: 0})
    assert (clash.labels, list(clash.problems)) == ({0: "food"}, [2])


def test_edits_of_senses_that_went_or_became_one_no_longer_apply():
    effect = played([0, 1], (2, "ale"), live={0}, successors={1: 0, 2: None})
    assert effect.problems == {1: "these are all bass@0 now", 2: "the corpus no longer has bass@2"}
    assert list(played((0, "fish"), live=set()).problems) == [1]


def test_parts_of_a_merged_sense_give_representatives_by_their_sizes(tmp_path):
    senses = {"lemma": ["bass"] * 2, "sense": [0, 1], "sampled": [10, 40]}
    lists = [[1, 2], [11, 12, 13, 14, 15]]
    write_table(tmp_path / SENSES, pa.table(senses | {"representatives": lists}))
    inventory = Inventory([tmp_path] * BUCKETS)
    assert inventory.representatives("bass") == dict(enumerate(lists))
    assert inventory.representatives("bass", {1: 0}) == {0: [11, 12, 1, 13, 14, 15, 2]}
