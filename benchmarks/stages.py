"""Time the index, induction and tagging, files in to files out, beside the plain version.

    python -m benchmarks.stages --corpus NAME             # a finished corpus of this home
    python -m benchmarks.stages --occurrences 20e6 200e6  # synthetic substitutes

Each stage runs in a new process, to give its own peak memory. Rates are for a second of CPU time,
and so for one core. The plain version gets its input in memory, for a few of the 32 buckets.
"""

import argparse
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from benchmarks import plain, synthetic
from benchmarks.report import heading, line, peak_megabytes, timed
from wsi_assets import pipeline
from wsi_assets.home import Home
from wsi_assets.index.database import FILE, Index, create_index
from wsi_assets.index.sampling import sample_bucket
from wsi_assets.index.search_writing import write_search_index
from wsi_assets.parallel import cores, in_processes, in_threads
from wsi_assets.senses.anchors import word_hashes
from wsi_assets.senses.buckets import Induction
from wsi_assets.senses.inventory import Inventory
from wsi_assets.senses.methods import Inducer
from wsi_assets.senses.typical import typical_marks
from wsi_assets.store import tables
from wsi_assets.store.stages import Build
from wsi_assets.substitutes.stage import calibration, prepared
from wsi_assets.substitutes.vocabulary import Vocabulary
from wsi_assets.tagging.shards import Tagger, tag_shard

_INPUTS = {"sample_size": 1000, "refresh_share": 0.1}
_PLAIN_ROWS = 100_000


@dataclass
class Annotated:
    root: Path
    texts: list
    shards: list
    lexicon: object
    induce: Inducer
    scratch: Path

    def index(self):
        create_index(self.scratch / FILE, self.texts, self.shards, self.lexicon)

    def induction(self):
        hashes = word_hashes(Vocabulary.load(self.lexicon / "vocabulary.parquet").lemmas)
        with Index(self.root, self.scratch) as index:
            induction = Induction(self.scratch, index, self.induce, hashes, _INPUTS, None)
            return [each.folder for each in in_threads(induction.bucket, range(tables.BUCKETS))]

    def tagging(self, buckets):
        tagger = Tagger.of(self.induce.method, Inventory(buckets))

        def tag(shard):
            (folder := self.scratch / shard.folder.name).mkdir()
            return tag_shard(shard.folder, tagger, None, folder, lambda _: None)

        list(in_threads(tag, self.shards))

    def search_index(self):
        tags = [self.scratch / shard.folder.name for shard in self.shards]
        (folder := self.scratch / "search_index").mkdir()
        with Index(self.root, self.scratch) as index:
            write_search_index(index, self.texts, tags, folder)

    def warm_up(self):
        """Load the compiled loops, which a long run does once."""
        rows = tables.read_rows(self.shards[0] / "occurrences.parquet", pa.arange(0, 50).to_numpy())
        rows = rows.append_column("place", [[0] * 50]).append_column("source", [range(50)])
        senses, own = self.induce(rows)
        typical_marks(rows.append_column("mark", rows["start"]), own, len(senses))

    def plain_rates(self):
        """Occurrences a second. Induction's are those of the corpus, sampled or not."""
        lemmas = tables.read_table(self.shards[0] / "occurrences.parquet", ["lemma"])["lemma"]
        lemmas = lemmas.to_pylist()
        indexing = len(lemmas) / timed(lambda: plain.index(lemmas), time.process_time)[1]
        covered = sampled = inducing = tagging = 0
        with Index(self.root, self.scratch) as index:
            for bucket in range(tables.BUCKETS):
                ranges = index.ranges(bucket)
                sample = sample_bucket(index, ranges, _INPUTS["sample_size"])
                rows = tables.to_matrix(sample["substitutes"])[:, :5].tolist()
                bounds = tables.run_bounds(sample["place"].to_numpy())
                for own in (rows[span] for span in map(slice, bounds, bounds[1:])):
                    started = time.process_time()
                    senses = plain.induce(own)
                    induced = time.process_time()
                    for row in own:
                        plain.tag(senses, row)
                    inducing += induced - started
                    tagging += time.process_time() - induced
                covered, sampled = covered + ranges.length.sum(), sampled + len(rows)
                if sampled > _PLAIN_ROWS:
                    break
        return {"index": indexing, "induction": covered / inducing, "tagging": sampled / tagging}


def _measured(annotated, stage, *arguments):
    annotated.warm_up()
    started = time.process_time()
    result, wall = timed(lambda: getattr(annotated, stage)(*arguments))
    return result, time.process_time() - started, wall, peak_megabytes()


def measure(title, annotated):
    """Print each stage's line, and return the CPU and clock seconds that they took together."""
    occurrences = sum(shard.manifest.counts["occurrences"] for shard in annotated.shards)
    heading(f"{title}: {occurrences:,} occurrences, method {annotated.induce.method}")
    spawn, found = multiprocessing.get_context("spawn"), {}
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
        for stage in ("index", "induction", "tagging", "search_index"):
            given = [found["induction"][0]] if stage == "tagging" else []
            found[stage] = fresh.submit(_measured, annotated, stage, *given).result()
        peers = fresh.submit(annotated.plain_rates).result()
    for stage, (_, cpu, wall, peak) in found.items():
        more = f"{wall:.1f} s and {peak:,.0f} MB on {cores()} cores"
        peer = "plain" if stage in peers else None
        line(stage, occurrences / cpu, "occurrences/s a core", peer, peers.get(stage), more)
    folders = [annotated.scratch, *(shard.folder for shard in annotated.shards)]
    size = sum(file.stat().st_size for f in folders for file in f.rglob("*") if file.is_file())
    line("substitutes, indexes, senses, tags", size / occurrences, "bytes an occurrence")
    return [sum(each[clock] for each in found.values()) for clock in (1, 2)]


def of_corpus(home, name):
    build = Build(home, name)
    outputs = [build.require_all(stage) for stage in (pipeline.CORPUS, pipeline.SUBSTITUTES)]
    calibrated = calibration(build)
    induce = Inducer.of(build.settings, calibrated and calibrated.folder)
    with tempfile.TemporaryDirectory() as scratch:
        measure(name, Annotated(build.root, *outputs, prepared(build), induce, Path(scratch)))


def of_synthetic(method, sizes):
    induce = Inducer(method, 10, synthetic.SCALE if method == "refined" else None)
    with tempfile.TemporaryDirectory() as folder:
        root, first = Path(folder), None
        whole = Annotated(root, [], [], synthetic.lexicon(root), induce, root)
        for size in sizes:
            count = -(-size // synthetic.ROWS_PER_SHARD)
            calls = [(root, method, number, size // count) for number in range(count)]
            texts, shards = zip(*in_processes(synthetic.shard, calls), strict=True)
            with tempfile.TemporaryDirectory() as scratch:
                some = replace(whole, texts=texts, shards=shards, scratch=Path(scratch))
                seconds = measure("Synthetic", some)
            if first:
                cpu, wall = (now / before for now, before in zip(seconds, first, strict=True))
                print(
                    f"  {size / sizes[0]:.0f}x the size: {cpu:.1f}x the CPU, {wall:.1f}x the clock"
                )
            first = first or seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="*", default=[])
    parser.add_argument("--occurrences", nargs="*", default=[], type=lambda n: int(float(n)))
    parser.add_argument("--method", nargs="*", default=["refined", "paper"])
    options = parser.parse_args()
    for name in options.corpus:
        of_corpus(Home.at(), name)
    for method in options.method if options.occurrences else ():
        of_synthetic(method, options.occurrences)


if __name__ == "__main__":
    main()
