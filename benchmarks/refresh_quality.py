"""Score senses after ten refreshes, beside those of a run from scratch on the same text.

    python -m benchmarks.refresh_quality DIR [--model NAME] [--per-word N] [--share 0.02]

`DIR` has CoarseWSD. The corpus is its sentences, and each refresh replaces some with others.
"""

import argparse
import os
import random
import shutil
import tempfile
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import polars as pl

from benchmarks.report import heading
from benchmarks.whole_runs import write, wsi
from wsi_assets.evaluation.keys import Line
from wsi_assets.evaluation.scorers import bcubed
from wsi_assets.evaluation.sets import read_set

_REFRESHES = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--per-word", type=int, default=250)
    parser.add_argument("--share", type=float, default=0.02)
    options = parser.parse_args()
    benchmark, generator = read_set("coarsewsd", options.data), random.Random(0)
    by_word = [list(own) for _, own in groupby(benchmark.instances, attrgetter("word"))]
    pool = [i for own in by_word for i in generator.sample(own, min(len(own), options.per_word))]
    generator.shuffle(pool)
    step = round(options.share * len(pool) / (1 + _REFRESHES * options.share))

    with tempfile.TemporaryDirectory() as name:
        home = Path(os.environ.setdefault("WSI_HOME", name))
        for refresh in range(_REFRESHES + 1):
            held = list(enumerate(pool))[refresh * step : len(pool) - (_REFRESHES - refresh) * step]
            write(home / "text.jsonl", {n: [instance.text] for n, instance in held})
            wsi("add", "quality", home / "text.jsonl", "--model", options.model, "--shards", 1)
            wsi("run", "quality", "--until", "tagged_corpus")
        refreshed = score(benchmark, held, home)
        for folder in ("ledger", "sense_clusters", "sense_buckets"):
            shutil.rmtree(home / "data/quality" / folder)
        wsi("run", "quality", "--until", "tagged_corpus")
        heading(f"B-cubed of {len(held):,} CoarseWSD sentences, {options.model}")
        print(f"  after {_REFRESHES} refreshes of {options.share:.0%}: {refreshed:.1%}")
        print(f"  from scratch: {score(benchmark, held, home):.1%}")


def score(benchmark, held, home):
    wsi("export", "quality", "tagged", home / "tags.parquet")
    tags = pl.read_parquet(home / "tags.parquet").select("document_id", "start", "sense")
    senses = {(int(key), start): sense for key, start, sense in tags.iter_rows()}
    gold = dict(zip(benchmark.instances, benchmark.gold, strict=True))
    key = [Line(i.word, i.id, [(senses[n, i.start], None)]) for n, i in held]
    return bcubed([[gold[instance] for _, instance in held]], key, False).values()["bcubed"]


if __name__ == "__main__":
    main()
