"""The refined method on made-up occurrences whose senses are known."""

import numpy as np
import pyarrow.compute as pc
import pytest
import torch
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from wsi_assets.senses.evidence import Evidence
from wsi_assets.senses.methods import Inducer
from wsi_assets.senses.scale import measure_scale
from wsi_assets.senses.similarity import Scale
from wsi_assets.senses.ward import ward
from wsi_assets.store.tables import read_table
from wsi_assets.substitutes.sketches import Projection
from wsi_assets_tests.senses.made_up import sample_of, tagged

SCALE = Scale(same_sense=0.8, any_sense=0.6, other_case=0.8, other_form=0.7)
SKETCH = Projection(np.zeros(160, np.float32), np.eye(160, dtype=np.float32)).sketcher("cpu")


def induce(sample, sources=None, scale=SCALE, lengths=4):
    return Inducer("refined", 10, scale)(sample_of(*sample, sources, lengths))[0]


def occurrences(sizes, seed=0, apart=1.0, cases=None, shift=100):
    """Sense `s` has substitutes from `shift * s + 11` on, and shares 1 to 3 with the others."""
    generator = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    centres = generator.normal(size=160) + apart * generator.normal(size=(len(sizes), 160))
    states = centres[truth] + 0.8 * generator.normal(size=(len(truth), 160))
    own = generator.permuted(np.tile(np.arange(11, 31), (len(truth), 1)), axis=1)[:, :9]
    own += shift * truth[:, None]
    substitutes = np.hstack([own, np.tile([1, 2, 3], (len(truth), 1))]).astype(np.uint32)
    case = np.array(cases or [-1] * len(sizes), np.int8)[truth]
    return Evidence(substitutes, SKETCH(torch.tensor(states).float()).numpy(), case), truth


def tags_of(sample):
    return tagged("refined", induce(sample), sample_of(*sample))


@pytest.mark.parametrize("size", [20, 100, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_one_meaning_is_not_split_at_any_size(size, seed):
    assert len(induce(occurrences([size], seed)[0])) == 1


@pytest.mark.parametrize("sizes", [[14, 6], [60, 30, 10], [990, 10]])
def test_distinct_meanings_are_found_even_when_rare(sizes):
    sample, truth = occurrences(sizes)
    tags = tags_of(sample)
    assert tags.sense.tolist() == truth.tolist()
    assert tags.confidence.min() > 0.9


def test_capitals_tip_a_near_meaning_into_a_sense_of_its_own():
    assert len(induce(occurrences([60, 40], apart=0.3, shift=9)[0])) == 1
    assert len(induce(occurrences([60, 40], apart=0.3, shift=9, cases=[-1, 1])[0])) == 2


def test_rare_names_of_a_common_word_share_a_sense_and_frequent_ones_do_not():
    assert len(induce(occurrences([88, 6, 6], apart=0.3)[0])) == 3
    sample, truth = occurrences([88, 6, 6], apart=0.3, cases=[-1, 1, 1])
    assert tags_of(sample).sense.tolist() == (truth > 0).tolist()
    assert len(induce(occurrences([50, 25, 25], apart=0.3, cases=[-1, 1, 1])[0])) == 3


@pytest.mark.parametrize("sizes", [[60, 40], [940, 60]])
def test_what_a_capital_alone_does_to_a_cased_model_makes_no_sense(sizes):
    cased = SCALE._replace(other_case=0.65)
    title, _ = occurrences(sizes, apart=0.4, shift=9, cases=[-1, 1])
    assert len(induce(title)) == 2
    assert len(induce(title, scale=cased)) == 1
    assert len(induce(occurrences(sizes, apart=0.6, cases=[-1, 1])[0], scale=cased)) == 2


@pytest.mark.parametrize(("sizes", "apart"), [([60, 40], 0.5), ([600, 400], 0.8)])
def test_what_an_ending_alone_does_makes_no_sense(sizes, apart):
    near, plural = occurrences(sizes, apart=apart, shift=9)
    assert len(induce(near)) == 2
    assert len(induce(near, lengths=4 + plural)) == 1
    assert len(induce(occurrences(sizes)[0], lengths=4 + plural)) == 2


def test_a_single_use_is_a_sense_only_if_far_from_the_rest_of_a_small_sample():
    assert len(induce(occurrences([99, 1], apart=3)[0])) == 2
    assert len(induce(occurrences([99, 1], apart=0.6, shift=9)[0])) == 1
    assert len(induce(occurrences([999, 1], apart=3)[0])) == 1


def test_calibration_finds_what_a_capital_and_an_ending_do_to_a_cased_model(finished):
    (folder,) = finished.home.glob("data/bass/calibration/*")
    calibration = read_table(folder / "occurrences.parquet")
    scale = measure_scale(calibration)
    assert scale.any_sense < scale.other_case < 0.9 * scale.same_sense
    assert scale.any_sense < scale.other_form < 0.95 * scale.same_sense

    uninflected = pc.equal(calibration["length"], pc.utf8_length(calibration["lemma"]))
    scale = measure_scale(calibration.filter(uninflected))
    assert scale.other_form == scale.same_sense


def test_near_meaning_needs_several_documents_and_more_than_sentence_openings():
    sample, truth = occurrences([60, 40], apart=0.3)
    assert len(induce(sample)) == 2
    assert len(induce(sample, np.where(truth, -1, np.arange(100)))) == 1
    assert len(induce(occurrences([60, 40], apart=0.3, cases=[-1, 0])[0])) == 1


def test_groups_with_the_same_substitutes_are_one_sense():
    assert len(induce(occurrences([60, 40], apart=0.6)[0])) == 2
    assert len(induce(occurrences([60, 40], apart=0.6, shift=0)[0])) == 1


def test_distinct_meaning_of_one_document_is_kept():
    sample, truth = occurrences([80, 20], apart=1.5)
    assert len(induce(sample, np.where(truth, -1, np.arange(100)))) == 2


def test_representatives_put_what_siblings_share_last():
    for representatives in induce(occurrences([60, 40])[0])["representatives"].to_pylist():
        assert not {1, 2, 3} & set(representatives[:10])


def test_occurrence_between_two_senses_gets_low_confidence():
    sample, _ = occurrences([50, 50])
    first, second = (Evidence(*(a[rows] for a in sample)) for rows in (slice(50), slice(50, 100)))
    blend = sample_of(
        np.where(np.arange(12) % 2, first.substitutes, second.substitutes),
        np.where(np.arange(40) % 2, first.sketches, second.sketches),
        first.letter_case,
    )
    tags = tagged("refined", induce(sample), blend)
    assert tags.weights.sum(1) == pytest.approx(1)
    assert tags.confidence.mean() < 0.85


def test_identical_occurrences_are_one_sense():
    sample, _ = occurrences([1])
    assert len(induce([each.repeat(30, 0) for each in sample])) == 1


@pytest.mark.parametrize("seed", range(3))
def test_wards_clusters_are_scipys(seed):
    points = np.random.default_rng(seed).normal(size=(200, 6))
    ours = ward(squareform(pdist(points, "sqeuclidean")).astype(np.float32), 24)
    theirs = fcluster(linkage(points, "ward"), 24, "maxclust")
    assert len(set(ours)) == len(set(zip(ours, theirs, strict=True))) == 24
