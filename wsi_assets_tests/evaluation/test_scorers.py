import itertools
import random

import pytest

from wsi_assets.evaluation import clusterings, scorers
from wsi_assets.evaluation.keys import read_key, write_key


@pytest.fixture
def key(tmp_path):
    numbers = itertools.count()

    def write(*labels, first=1):
        path = tmp_path / f"{next(numbers)}.key"
        path.write_text("".join(f"w.n w.n.{n} {row}\n" for n, row in enumerate(labels, first)))
        return path

    return write


def test_key_survives_comments_line_ends_and_rewriting(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfw 1\ta/0.25 b !! why\r\n\r\nw 2 c\r\n")
    lines = read_key(tmp_path / "a")
    assert [line.labels for line in lines] == [[("a", 0.25), ("b", None)], [("c", None)]]
    write_key(tmp_path / "b", lines)
    assert read_key(tmp_path / "b") == lines


@pytest.mark.parametrize("labels", ["", "a/heavy", "a/-1", "a/nan", "a/", "/2"])
@pytest.mark.parametrize("task", ["semeval2007", "semeval2013"])
def test_malformed_line_is_reported_with_its_number(empty, key, labels, task):
    assert "line 2:" in empty.error("score", task, key("x", "y"), key("a", labels))


def test_heaviest_label_wins_and_a_tie_is_a_new_label(empty, key):
    gold = key("x", "x", "y", "y")
    assert (
        empty.json("score", "semeval2007", gold, key("a", "b/1 a/2", "a b", "a b"))["fscore"] == 1
    )
    scores = empty.json("score", "semeval2007", gold, key("a", "a", "a", "b"))
    assert scores["fscore"] == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert scores["purity"] == 0.75
    assert scores["entropy"] == pytest.approx(0.6887, abs=1e-4)


def test_supervised_mapping_uses_weights_and_leaves_unseen_clusters_unanswered(empty, key):
    train, test = key("x", "y", "y"), key("x", "y", "y", first=4)
    system = key("a/5", "a/1 b/1", "a/1", "a", "a/1 b/9", "new")
    scores = empty.json("score", "semeval2007", test, system, "--train", train)
    assert (scores["supervised_precision"], scores["supervised_recall"]) == (1, 2 / 3)


def test_cross_validation_never_maps_from_the_instance_it_tests(empty, key):
    gold = key(*"xy" * 10)
    assert empty.json("score", "semeval2007", gold, key(*range(20)))["cross_validated_recall"] == 0
    assert empty.json("score", "semeval2007", gold, key(*"ab" * 10))["cross_validated_recall"] == 1


def test_2010_reads_only_the_first_label(empty, key):
    scores = empty.json("score", "semeval2010", key(*"xxyy"), key("a/1 b/9", "a", "b", "b"))
    assert scores == pytest.approx({"v_measure": 1, "paired_fscore": 1, "avg": 1})


def test_2013_compares_weights_relative_to_a_lines_largest(empty, key):
    gold = key("x/4 y/2", "x/4", "y/3", "y/4")
    same = empty.json("score", "semeval2013", gold, key("a/1 b/.5", "a", "b/.1", "b/7"))
    assert same == pytest.approx({"fuzzy_nmi": 1, "fuzzy_bcubed": 1, "avg": 1})
    assert empty.json("score", "semeval2013", gold, key(*"aabb"))["fuzzy_bcubed"] < 0.9


def test_key_for_another_task_is_refused(empty, key):
    assert "none of the instances" in empty.error(
        "score", "semeval2010", key("x"), key("a", first=9)
    )


def test_partial_key_is_pointed_out_and_training_on_the_test_refused(empty, key):
    gold = key("x", "y")
    assert "labels 50.00%" in empty.call("score", "semeval2007", gold, key("a"))[2]
    assert "has to hold" in empty.error(
        "score", "semeval2007", gold, key("a", "b"), "--train", gold
    )


@pytest.mark.parametrize("seed", range(10))
def test_bcubed_matches_its_definition(seed):
    generator = random.Random(seed)
    senses, clusters = (generator.choices("abcd", k=25) for _ in range(2))
    pairs = list(zip(senses, clusters, strict=True))
    precision = sum(pairs.count(pair) / clusters.count(pair[1]) for pair in pairs) / 25
    recall = sum(pairs.count(pair) / senses.count(pair[0]) for pair in pairs) / 25
    table = clusterings.contingency(senses, clusters)
    assert clusterings.bcubed(table) == pytest.approx(2 / (1 / precision + 1 / recall))


def test_interval_spans_the_words_scores(tmp_path):
    (tmp_path / "gold").write_text("a 1 x\na 2 y\nb 1 x\nb 2 x\n")
    (tmp_path / "system").write_text("a 1 c\na 2 c\nb 1 c\nb 2 c\n")
    scores = scorers.bcubed([read_key(tmp_path / "gold")], read_key(tmp_path / "system"), False)
    assert scores.values()["bcubed"] == pytest.approx(5 / 6)
    assert scores.intervals()["bcubed"] == pytest.approx((2 / 3, 1))
