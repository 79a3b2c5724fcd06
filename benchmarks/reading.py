"""Time the readers, file in to Parquet out, beside wikiextractor and pubmed_parser.

python -m benchmarks.reading [FILES]

The peers keep their results in memory and write nothing. wikiextractor runs as a library, without
template definitions, which is its fastest way.
"""

import argparse
import gzip
import io
import shutil
import tempfile
import time
from collections import deque
from functools import partial
from pathlib import Path

from benchmarks.generated_pubmed import write_pubmed
from benchmarks.report import heading, line, peak_megabytes
from wsi_assets.config import WIKIPEDIA_EXCERPT
from wsi_assets.sources.discovery import discover
from wsi_assets.sources.document import Columns
from wsi_assets.sources.parsing import parse_file
from wsi_assets.sources.streams import compression_of, open_bytes

_REPEATS = 5
_SHARDS = 400


def rows(files=()):
    """Yield (stage, input, unit, our rate, peer, the peer's rate), by CPU time on one core.

    A compressed dump is timed unpacked too, since bzip2 takes much of the time on both sides.
    """
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for file in discover([Path(path) for path in files] or _defaults(scratch)).files:
            # wikiextractor finds no article in an old dump without <ns>.
            if file.format == "wikipedia" and any(wikiextractor_pages(file.path)):
                yield from _wikipedia_rows(file.path, scratch)
            elif file.format == "pubmed":
                yield _pubmed_row(file.path, scratch)


def wikiextractor_pages(path):
    """Each article's id and paragraphs."""
    from wikiextractor import WikiExtractor
    from wikiextractor.extract import Extractor

    # Left empty, as only its command fills it in, every title would pass for a template's.
    WikiExtractor.templateNamespace = "Template"
    with WikiExtractor.decode_open(str(path)) as lines:
        for page_id, revision, title, page in WikiExtractor.collect_pages(lines):
            yield page_id, Extractor(page_id, revision, "", title, page).clean_text("".join(page))


def _defaults(scratch):
    with open_bytes(WIKIPEDIA_EXCERPT) as stream:
        start, mark, rest = stream.read().partition(b"<page>")
    pages, footer, _ = (mark + rest).rpartition(b"</mediawiki>")
    large = scratch / "excerpt-five-times.xml"
    large.write_bytes(start + pages * 5 + footer)
    generated = [write_pubmed(scratch / f"generated-{n}.xml.gz", n) for n in (1_000, 10_000)]
    return [WIKIPEDIA_EXCERPT, large, *generated]


def _wikipedia_rows(path, scratch):
    copies = {path: path.name}
    if compression_of(path):
        copies[_copy(path, scratch / "unpacked.xml", io.FileIO)] = f"{path.name}, unpacked"
    megabytes = list(copies)[-1].stat().st_size / 1e6
    for copy, name in copies.items():
        ours, peers = _best_seconds(copy, wikiextractor_pages)
        described = f"{name} ({megabytes:.1f} MB of XML)"
        yield "Reading", described, "MB/s", megabytes / ours, "wikiextractor", megabytes / peers


def _pubmed_row(path, scratch):
    from pubmed_parser import parse_medline_xml

    name = path.name
    if compression_of(path) != ".gz":  # pubmed_parser reads nothing else.
        path = _copy(path, scratch / "packed.xml.gz", gzip.GzipFile)
    records = _parse(path).manifest.counts["records"]
    ours, peers = _best_seconds(path, lambda path: parse_medline_xml(str(path)))
    described = f"{name} ({records:,} records)"
    return "Reading", described, "records/s", records / ours, "pubmed_parser", records / peers


def _copy(path, target, opener):
    with open_bytes(path) as stream, opener(target, "wb") as copy:
        shutil.copyfileobj(stream, copy)
    return target


def _parse(path):
    with tempfile.TemporaryDirectory() as root:
        return parse_file(Path(root), discover([path]).files[0], [], Columns(), _SHARDS)


def _best_seconds(path, peer):
    """Ours and the peer's. They take turns, so that a busy spell slows both."""
    runs = [partial(_parse, path), lambda: deque(peer(path), maxlen=0)]
    seconds = [[_cpu_seconds(run) for run in runs] for _ in range(_REPEATS)]
    return map(min, zip(*seconds, strict=True))


def _cpu_seconds(run):
    started = time.process_time()
    run()
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    for stage, described, unit, ours, peer, theirs in rows(parser.parse_args().files):
        heading(f"{stage}: {described}")
        line("file in, Parquet out", ours, f"{unit} a core", peer, theirs)
    print(f"  peak memory, peers included: {peak_megabytes():,.0f} MB")


if __name__ == "__main__":
    main()
