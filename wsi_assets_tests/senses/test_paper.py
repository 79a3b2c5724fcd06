import numpy as np

from wsi_assets.senses import paper
from wsi_assets.senses.evidence import Evidence, Sense
from wsi_assets.senses.graph import cooccurrence_graph
from wsi_assets.senses.methods import Inducer


def drawn(pools, rows, seed=0):
    generator = np.random.default_rng(seed)
    picks = [
        generator.choice(p, 5, False) for p, n in zip(pools, rows, strict=True) for _ in range(n)
    ]
    return Evidence.of_substitutes(np.array(picks, np.uint32))


def test_edge_weight_counts_the_occurrences_that_hold_both_ends():
    graph, ids, weights = cooccurrence_graph(np.array([[7, 3, 9], [9, 7, 4]], np.uint32), 0)
    edges = {tuple(ids[list(e)]): w for e, w in zip(graph.get_edgelist(), weights, strict=True)}
    assert edges == {(3, 7): 1, (3, 9): 1, (7, 9): 2, (4, 7): 1, (4, 9): 1}


def test_communities_become_senses_commonest_first():
    sample = drawn([range(1, 9), range(20, 28)], [30, 70])
    senses = Inducer("paper", 20)("bass", sample, np.arange(100))
    assert [(set(sense.representatives), count) for sense, count in senses] == [
        (set(range(20, 28)), 70),
        (set(range(1, 9)), 30),
    ]


def test_rare_lemma_has_one_sense():
    assert (
        len(
            Inducer("paper", 20)("bass", drawn([range(1, 9), range(20, 28)], [9, 9]), np.arange(18))
        )
        == 1
    )


def test_tag_has_the_highest_jaccard_similarity():
    sets = [set(range(1, 30)), set(range(30, 34)), set(range(34, 45))]
    occurrences = drawn([range(1, 90)], [300])
    tags = paper.assign([Sense(np.array(sorted(each))) for each in sets], occurrences)
    for row, sense in zip(map(set, occurrences.substitutes.tolist()), tags.sense, strict=True):
        assert sense == np.argmax([len(row & each) / len(row | each) for each in sets])
