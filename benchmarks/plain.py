"""The paper's induction and tagging in plain Python.

This is written from the method's description, with dictionaries, sets and networkx's Louvain. It is
not the authors' code.
"""

from collections import Counter, defaultdict
from itertools import combinations

import networkx as nx


def index(lemmas):
    rows = defaultdict(list)
    for row, lemma in enumerate(lemmas):
        rows[lemma].append(row)
    return rows


def induce(sample, min_occurrences=10):
    """Each sense's representatives, from the five substitutes of each sampled occurrence."""
    if len(sample) < min_occurrences:
        return [{substitute for row in sample for substitute in row}]
    weights = Counter(pair for row in sample for pair in combinations(sorted(row), 2))
    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    degree = dict(graph.degree(weight="weight"))
    communities = nx.community.louvain_communities(graph, seed=0)
    return [set(sorted(each, key=degree.get, reverse=True)[:100]) for each in communities]


def tag(senses, substitutes):
    own = set(substitutes)
    return max(range(len(senses)), key=lambda n: len(own & senses[n]) / len(own | senses[n]))
