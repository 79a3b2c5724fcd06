"""The time and disk that each stage would take."""

import shutil
from dataclasses import dataclass

from wsi_assets import pipeline
from wsi_assets.compiled import is_on_disk
from wsi_assets.embeddings.recipe import epochs_for
from wsi_assets.errors import SourceError
from wsi_assets.estimates.model import time_model
from wsi_assets.estimates.text import measure_text
from wsi_assets.parallel import cores
from wsi_assets.senses import paper, refined
from wsi_assets.sources.downloads.planning import plan_download
from wsi_assets.store.stages import Build, Stage

# Reading and the model are timed. These are from `make bench`, for one core.
_SECONDS_PER_STAGE = 0.7
_SECONDS_PER_SHARD = {"corpus": 0.05, "substitutes": 0.15, "sense_clusters": 0.1}
_SECONDS_TO_COMPILE = {"refined": 18, "paper": 8}
_CUT_PER_SECOND = 30e6
_REUSED_PER_SECOND = 0.7e6
_INDEXED_PER_SECOND = 20e6
_INDUCED_PER_SECOND = {"refined": 0.3e6, "paper": 0.6e6}
_TAGGED_PER_SECOND = 2e6
_WORDS_TRAINED_PER_SECOND = 0.55e6

_CHARACTERS_PER_WORD = 6.2
_CHARACTERS_PER_OCCURRENCE = 11.5
_BYTES_PER_CHARACTER = 0.42
_BYTES_PER_OCCURRENCE = {"refined": 61, "paper": 11}


@dataclass(frozen=True)
class Cost:
    asset: str
    state: str
    partitions: int
    """Those that are out of date."""
    seconds: float
    bytes: int
    problems: list[str]
    """Why the last try failed, if it did and nothing has changed."""


@dataclass(frozen=True)
class Estimate:
    assets: list[Cost]
    seconds: float
    bytes: int
    free_bytes: int
    characters_to_annotate: int = 0
    download: str | None = None
    """Its bytes are counted, and its time is not."""
    hardware: str | None = None
    rough: bool = False


def estimate(build: Build, stages: list[Stage], offline: bool = False) -> Estimate:
    download = None if offline else plan_download(build)
    coming = bool(download and download.files)
    states, free = pipeline.states(build)[: len(stages)], shutil.disk_usage(build.home.path).free
    due = {s.asset: s.partitions - (0 if coming else s.current) for s in states}
    if not any(due.values()):
        return Estimate([Cost(s.asset, s.state, 0, 0, 0, []) for s in states], 0, 0, free)

    settings, text, workers = build.settings, measure_text(build, download), cores()
    if not text.whole and not coming:
        raise SourceError(f'Corpus "{build.name}" has no text. Check the path and --text-column.')
    pace = time_model(build, text.sample) if due.get("substitutes") and text.to_annotate else None
    occurrences = text.whole / _CHARACTERS_PER_OCCURRENCE
    words, new = text.whole / _CHARACTERS_PER_WORD, text.to_annotate / max(1, text.whole)
    # Samples and vocabulary grow more slowly than the text.
    sampled, lemmas = min(occurrences, 90 * occurrences**0.68), 12 * occurrences**0.61
    retrains = new >= settings.retrain_share or due.get("source_files") == 0
    trained = words * epochs_for(settings, int(words) + 1) * retrains
    annotating = pace.start_up + text.to_annotate / pace.characters_per_second if pace else 0
    method = refined if settings.method == "refined" else paper
    compiling = 0 if is_on_disk(method.induce) else _SECONDS_TO_COMPILE[settings.method]
    seconds = {
        "source_files": text.to_parse / text.parsed_per_second / max(1, min(workers, text.files)),
        "corpus": text.whole / _CUT_PER_SECOND,
        "substitutes": annotating + occurrences * (1 - new) / _REUSED_PER_SECOND,
        "inverted_index": occurrences / _INDEXED_PER_SECOND,
        "sense_clusters": compiling + sampled / _INDUCED_PER_SECOND[settings.method] / workers,
        "tagged_corpus": occurrences / _TAGGED_PER_SECOND / min(workers, settings.shards),
        "sense_embeddings": trained / _WORDS_TRAINED_PER_SECOND / workers,
    }
    sizes = {
        "source_files": text.to_parse * _BYTES_PER_CHARACTER + (download.bytes if download else 0),
        "corpus": text.whole * _BYTES_PER_CHARACTER,
        "substitutes": occurrences * _BYTES_PER_OCCURRENCE[settings.method],
        "inverted_index": occurrences + 15 * lemmas,
        "sense_clusters": 100 * lemmas,
        "tagged_corpus": 5 * occurrences,  # With the search index.
        "sense_embeddings": 0.4 * lemmas * settings.vector_size * 4,
    }
    costs = []
    for state in states:
        name, count = state.asset, due[state.asset]
        fixed = _SECONDS_PER_STAGE + _SECONDS_PER_SHARD.get(name, 0) * settings.shards
        taken = round(seconds[name] + fixed, 1) if count else 0
        size = round(sizes[name] * count / state.partitions)
        costs.append(
            Cost(
                name,
                state.state,
                count,
                taken,
                size,
                state.problems if state.state == "failed" else [],
            )
        )
    return Estimate(
        costs,
        round(sum(cost.seconds for cost in costs), 1),
        sum(cost.bytes for cost in costs),
        free,
        round(text.to_annotate),
        str(download) if coming else None,
        pace.hardware if pace else None,
        text.rough,
    )
