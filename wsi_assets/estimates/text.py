"""How much text a run would read, and how much of it the model has not seen."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsi_assets.errors import NotReadyError
from wsi_assets.sources.discovery import SourceFile, discover, estimate_text_bytes, text_per_byte
from wsi_assets.sources.downloads.planning import Plan
from wsi_assets.sources.formats import read_documents
from wsi_assets.sources.listing import columns_of, source_paths
from wsi_assets.sources.passages import split_passages, text_hash
from wsi_assets.sources.sharding import CORPUS
from wsi_assets.store import tables
from wsi_assets.store.atomic import read_json
from wsi_assets.store.outputs import Output
from wsi_assets.store.snapshots import read_snapshot
from wsi_assets.store.stages import Build
from wsi_assets.substitutes.reuse import covers
from wsi_assets.substitutes.stage import SUBSTITUTES, annotation

_READING_SECONDS = 15
_SAMPLED_PASSAGES = 3000
_USUAL_CHARACTERS_PER_SECOND = 3e6


@dataclass
class Text:
    """In characters."""

    whole: float = 0
    to_parse: float = 0
    to_annotate: float = 0
    parsed_per_second: float = _USUAL_CHARACTERS_PER_SECOND
    files: int = 0
    """To parse."""
    rough: bool = False
    """Whether some of it is known by the size of its files alone."""
    sample: list[str] = field(default_factory=list)


def measure_text(build: Build, download: Plan | None) -> Text:
    """Read the files that have changed since the published result, or some of them."""
    snapshot = read_snapshot(build.root)
    outputs = {
        kind: [o for key in keys if (o := Output.at(build.root / key))]
        for kind, keys in (snapshot.outputs if snapshot else {}).items()
    }
    published = outputs["corpus"] if _can_reuse(build, outputs.get("substitutes", [])) else []
    known = sum(shard.manifest.counts["characters"] for shard in published)
    publisher = build.settings.publisher
    if publisher and download and download.files:
        coming = download.bytes * text_per_byte(publisher, compressed=True)
        whole = coming if publisher == "wikipedia" else known + coming
        return Text(whole, coming, coming, files=len(download.files), rough=True)

    files = discover(source_paths(build), skip=build.home.data).files
    same, share = _unchanged(files, outputs.get("source_files", []) if published else [])
    changed = [file for file in files if file.path not in same]
    text, hashes, lengths = _read(build, changed)
    seen = [shard for n in build.shards(SUBSTITUTES) if (shard := _annotated(build, n))]
    fresh = np.ones(len(hashes), bool)
    for shard in published + seen:
        fresh &= ~np.isin(hashes, tables.read_table(shard / "passages.parquet", ["hash"])["hash"])
    text.to_annotate = text.to_parse * lengths[fresh].sum() / max(1, int(lengths.sum()))
    text.whole = text.to_parse + known * share
    return text


def _can_reuse(build: Build, annotated: list[Output]) -> bool:
    try:
        return any(covers(o.manifest.inputs["annotation"], annotation(build, 0)) for o in annotated)
    except NotReadyError:
        return False


def _annotated(build: Build, shard: int) -> Output | None:
    """The shard's text, if a run that was stopped has already annotated it."""
    return build.find(SUBSTITUTES, shard) and build.find(CORPUS, shard)


def _unchanged(files: list[SourceFile], listings: list[Output]) -> tuple[set[Path], float]:
    """The files that the listing has as they are now, and their share of its bytes."""
    if not listings:
        return set(), 0
    sizes = {Path(file["file"]): file["bytes"] for file in read_json(listings[0] / "files.json")}
    listed = (listings[0] / "files.json").stat().st_mtime
    same = {f.path for f in files if f.path in sizes and f.path.stat().st_ctime <= listed}
    return same, sum(sizes[path] for path in same) / max(1, sum(sizes.values()))


def _read(
    build: Build, files: list[SourceFile]
) -> tuple[Text, NDArray[np.uint64], NDArray[np.int64]]:
    """Also gives the hash and the length of each passage that there was time to read."""
    generator, started = random.Random(0), time.perf_counter()
    text, hashes = Text(files=len(files)), []
    lengths: list[int] = []
    finished: list[SourceFile] = []

    def passages() -> Iterator[str]:
        for file in generator.sample(files, len(files)):
            for document in read_documents(file, columns_of(build.settings)):
                yield from (passage for _, passage, _ in split_passages(document.text))
                if time.perf_counter() - started > _READING_SECONDS:
                    return
            finished.append(file)
            counted.append(len(lengths))

    counted = [0]
    for passage in passages():
        hashes.append(text_hash(passage))
        lengths.append(len(passage))
        if len(text.sample) < _SAMPLED_PASSAGES:
            text.sample.append(passage)
        elif (place := generator.randrange(len(lengths))) < _SAMPLED_PASSAGES:
            text.sample[place] = passage
    generator.shuffle(text.sample)

    # The files that were read to the end correct the guess about the others.
    text.rough = bool(files) and not finished
    correction = sum(lengths[: counted[-1]]) / max(1, estimate_text_bytes(finished))
    text.to_parse = estimate_text_bytes(files) * (correction if finished else 1)
    if lengths:
        text.parsed_per_second = sum(lengths) / (time.perf_counter() - started)
    return text, np.array(hashes, np.uint64), np.array(lengths, np.int64)
