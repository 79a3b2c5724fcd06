"""The scorers against the official programs' output, where that data is at hand."""

import csv
import os
from functools import cache
from pathlib import Path

import pytest

from wsi_assets.evaluation.keys import Line
from wsi_assets.evaluation.scorers import score_files
from wsi_assets.evaluation.sets import read_set

DATA = Path(os.environ.get("WSI_TEST_DATA", ""))
pytestmark = pytest.mark.skipif("WSI_TEST_DATA" not in os.environ, reason="needs WSI_TEST_DATA")

TASKS = {
    "semeval2007": ("keys/senseinduction_test.key", {"recall": "supervised_recall"}),
    "semeval2010": (
        "evaluation/unsup_eval/keys/all.key",
        {"vmeasure": "v_measure", "fscore": "paired_fscore"},
    ),
    "semeval2013": ("keys/gold/all.key", {"fnmi": "fuzzy_nmi", "fscore": "fuzzy_bcubed"}),
}


@pytest.mark.parametrize("task", TASKS)
def test_every_official_figure(task):
    folder, (gold, names) = DATA / task, TASKS[task]
    train = folder / "keys/senseinduction_train.key" if task == "semeval2007" else None
    scores = cache(lambda key: score_files(task, folder / gold, folder / key, train)[0].values())
    with (folder / "official_scores.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) >= 14
    for row in rows:
        ours = scores(row["key"])[names.get(row["measure"], row["measure"])]
        assert ours == pytest.approx(float(row["value"]), abs=0.00051), row


@pytest.mark.parametrize(
    ("name", "measure", "published"),
    [
        ("semeval2007", "fscore", 0.789),
        ("semeval2010", "paired_fscore", 0.634),
        ("semeval2013", "fuzzy_bcubed", 0.623),
        ("wikipedia-2000", "bcubed", 0.514),
        ("semcor-wsi", "bcubed", 0.7365),
    ],
)
def test_one_cluster_over_each_sets_instances_scores_as_published(name, measure, published):
    benchmark = read_set(name, DATA)
    key = [Line(each.word, each.id, [("all", None)]) for each in benchmark.instances]
    assert benchmark.score(key).values()[measure] == pytest.approx(published, abs=0.00051)
