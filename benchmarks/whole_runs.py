"""Time whole runs from the command line: the first, its dry run, and refreshes.

    python -m benchmarks.whole_runs [SOURCE...] [--words N] [--model NAME] [--refreshes N]

Each refresh changes 2% of the text: half by deleting documents and adding others, and half by
editing passages. The corpus stays in `$WSI_HOME` as `timed`, if that is set.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.report import heading, timed
from wsi_assets.config import WIKIPEDIA_EXCERPT
from wsi_assets.sources.discovery import discover
from wsi_assets.sources.document import Columns
from wsi_assets.sources.formats import read_documents
from wsi_assets.sources.passages import split_passages

_PASSAGES_PER_DOCUMENT = 10


def wsi(*arguments):
    command = [sys.executable, "-m", "wsi_assets.cli", *map(str, arguments), "--json"]
    done, seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    return json.loads(done.stdout), seconds


def documents(sources):
    """Lists of passages, of about one size, so that 1% of them is 1% of the text."""
    for file in discover(sources).files:
        for document in read_documents(file, Columns()):
            passages = [text for _, text, _ in split_passages(document.text)]
            for first in range(0, len(passages), _PASSAGES_PER_DOCUMENT):
                yield passages[first : first + _PASSAGES_PER_DOCUMENT]


def write(path, corpus):
    rows = ({"id": key, "text": "\n\n".join(passages)} for key, passages in corpus.items())
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def change(corpus, spare, generator):
    """Returns the ids of the documents that it touched."""
    replaced = generator.sample(sorted(corpus), len(corpus) // 100)
    for key in replaced:
        del corpus[key]
        corpus.update([next(spare)])
    places = [(key, n) for key, passages in corpus.items() for n in range(len(passages))]
    edited = generator.sample(places, len(places) // 100)
    for key, n in edited:
        corpus[key][n] += " It was later revised."
    return {str(key) for key, _ in edited}


def tags(folder):
    wsi("export", "timed", "tagged", folder / "tags.parquet")
    lemma = pl.col("sense").str.split("@").list.first()
    ambiguous = pl.col("sense").n_unique().over(lemma) > 1
    return pl.read_parquet(folder / "tags.parquet").filter(ambiguous)


def estimated_run(name):
    estimate, _ = wsi("run", "timed", "--dry-run")
    summary, seconds = wsi("run", "timed")
    print(f"  {name}: {seconds:.1f} s; the dry run said {estimate['seconds']:.1f} s", flush=True)
    for cost in estimate["assets"]:
        taken = summary["seconds"][cost["asset"]]
        print(f"    {cost['asset']:<18}{taken:7.1f} s, said {cost['seconds']:.1f}")
    return summary, seconds, estimate["bytes"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=[WIKIPEDIA_EXCERPT])
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--model", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--refreshes", type=int, default=1)
    options = parser.parse_args()
    spare, corpus, words = enumerate(documents(options.sources)), {}, 0
    while words < options.words:
        key, passages = next(spare)
        corpus[key] = passages
        words += sum(len(passage.split()) for passage in passages)

    heading(f"Whole runs: {words:,} words, {options.model}")
    with tempfile.TemporaryDirectory() as name:
        home, folder = Path(os.environ.setdefault("WSI_HOME", name)), Path(name)
        write(home / "timed.jsonl", corpus)
        wsi("add", "timed", home / "timed.jsonl", "--model", options.model)
        _, first, disk = estimated_run("first run")
        size = sum(f.stat().st_size for f in (home / "data/timed").rglob("*") if f.is_file())
        print(f"    {size / 1e6:.1f} MB on disk, said {disk / 1e6:.1f}")
        for command in (["run"], ["senses", "state"], ["search", "state"], ["neighbours", "state"]):
            print(f"  wsi {command[0]}: {wsi(command[0], 'timed', *command[1:])[1]:.2f} s")
        for number in range(options.refreshes):
            before, edited = tags(folder), change(corpus, spare, random.Random(number))
            write(home / "timed.jsonl", corpus)
            summary, seconds, _ = estimated_run("refresh")
            annotated = summary["passages_annotated"]
            both = before.filter(~pl.col("document_id").is_in(edited))
            wsi("export", "timed", "tagged", folder / "tags.parquet")
            both = both.join(pl.read_parquet(folder / "tags.parquet"), ["document_id", "start"])
            print(
                f"    {seconds / first:.1%} of the first run's time;"
                f" {annotated / (annotated + summary['passages_reused']):.1%} annotated;"
                f" {(both['sense'] == both['sense_right']).mean():.2%} of ambiguous tags kept"
            )


if __name__ == "__main__":
    main()
