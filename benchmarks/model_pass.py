"""Time the model pass, text in to Parquet out, beside other ways of running the same model.

    python -m benchmarks.model_pass [SOURCE] [--model NAME] [--words N] [--runtimes]
    python -m benchmarks.model_pass --random [--host-only]

`--random` is for a GPU host: it needs no download, and only torch, transformers, numpy and pyarrow.
"""

import argparse
import copy
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
import transformers

from benchmarks import model_inputs, model_peers
from benchmarks.report import heading, line, machine, peak_megabytes, timed
from wsi_assets.store import tables
from wsi_assets.substitutes.annotator import Annotator
from wsi_assets.substitutes.batching import in_chunks
from wsi_assets.substitutes.detail import DETAIL, SKETCH_BYTES, SKETCH_DIMENSIONS
from wsi_assets.substitutes.hardware import Hardware, best_hardware
from wsi_assets.substitutes.occurrences import OccurrenceWriter, narrowed
from wsi_assets.substitutes.sketches import Projection
from wsi_assets.substitutes.vocabulary import Vocabulary

_REPEATS = 3


def ours(inputs, vocabulary, hardware):
    """A function from a method and texts to their occurrences, by way of the file."""
    model, size = copy.deepcopy(inputs.model), inputs.model.config.hidden_size
    annotator = Annotator(model, inputs.backend, inputs.lexicon, vocabulary, 512, hardware)
    matrix = np.random.default_rng(0).standard_normal((size, SKETCH_DIMENSIONS), np.float32)
    sketcher = Projection(np.zeros(size, np.float32), matrix).sketcher(hardware.device)

    def run(method, texts):
        detail, chunks = DETAIL[method], in_chunks(texts)
        with (
            tempfile.TemporaryDirectory() as folder,
            OccurrenceWriter(Path(folder), detail) as file,
        ):
            parts = annotator.annotate(chunks, detail, sketcher if detail.sketched else None)
            for part in parts:
                file.add(narrowed(part, detail))
        return part

    return run, annotator


def least_seconds(run, methods, texts, turns):
    """The methods take turns, so that neither has the warmer caches."""
    taken = [[timed(partial(run, method, texts))[1] for method in methods] for _ in range(turns)]
    return dict(zip(methods, np.min(taken, 0), strict=True))


def top_fives(occurrences, results, vocabulary):
    """What another way's best tokens give for each one-piece word of `occurrences`."""
    substitute = {piece: n for n, pieces in enumerate(vocabulary.pieces) for piece in pieces}
    for row in occurrences.to_pylist():
        encoding, best = results[row["passage"]]
        tokens = best[encoding.char_to_token(row["start"])].tolist()
        merged = dict.fromkeys(substitute[token] for token in tokens if token in substitute)
        yield [each for each in merged if vocabulary.lemmas[each] != row["lemma"]][:5]


def overlap(fives, reference):
    pairs = [(a, b) for a, b in zip(fives, reference, strict=True) if len(b) == 5]
    return f"top five {np.mean([len(set(a) & set(b)) / 5 for a, b in pairs]):.1%}"


def matrix_rate(hardware):
    """Operations a second, in a product as large as the model's."""
    rows = 4 * hardware.pieces_per_batch
    x, w = (
        torch.randn(n, 4096, device=hardware.device, dtype=hardware.dtype) for n in (rows, 4096)
    )
    runs = 1 if hardware.device.type == "cpu" else 50
    seconds = min(timed(lambda: [(x @ w.T)[0, 0].item() for _ in range(runs)])[1] for _ in range(3))
    return 2 * rows * 4096**2 * runs / seconds


def on_cpu(inputs, vocabulary, hardware, pieces, with_runtimes):
    texts, cpu = inputs.texts, hardware.device
    plain = model_peers.plain_loop(inputs.model, inputs.tokenizer, cpu, torch.float32, 16)
    results, seconds = timed(lambda: plain(texts))
    line("plain fp32 loop", slowest := pieces / seconds, "pieces/s")
    formats = dict.fromkeys([hardware, replace(hardware, int8=False), Hardware(cpu, torch.float32)])
    reference = None
    for each in formats:
        run, _ = ours(inputs, vocabulary, each)
        rows = run("paper", texts)
        rows = rows.filter(tables.to_matrix(rows["substitutes"])[:, 0] > 0)
        reference = reference or list(top_fives(rows, results, vocabulary))
        quality = overlap(rows["substitutes"].to_pylist(), reference)
        methods = ("paper", "refined") if each == hardware else ("refined",)
        turns = _REPEATS if each == hardware else 1
        for method, seconds in least_seconds(run, methods, texts, turns).items():
            line(f"{method}; {each}", pieces / seconds, "pieces/s", "plain", slowest, quality)
    if with_runtimes:
        is_target = torch.zeros(len(inputs.tokenizer), dtype=torch.bool)
        is_target[[piece for spellings in vocabulary.pieces for piece in spellings]] = True
        bf16 = hardware.dtype == torch.bfloat16
        for name, run in model_peers.runtimes(inputs.model, inputs.tokenizer, is_target, bf16):
            run(texts if "compile" in name else texts[:16])
            results, seconds = timed(lambda: run(texts))  # noqa: B023
            quality = overlap(top_fives(rows, results, vocabulary), reference)
            line(name, pieces / seconds, "pieces/s", "plain", slowest, quality)


def on_gpu(inputs, vocabulary, hardware, pieces):
    config, some = inputs.model.config, inputs.texts[: len(inputs.texts) // 8]
    best = 0
    for size in (32, 128):
        loop = model_peers.plain_loop(
            inputs.model, inputs.tokenizer, hardware.device, hardware.dtype, size
        )
        loop(some[: 4 * size])
        _, seconds = timed(lambda: loop(some))  # noqa: B023
        best = max(best, count_pieces(inputs, some) / seconds)
    line(f"transformers loop; {hardware}", best, "pieces/s")
    size, limit = config.hidden_size, matrix_rate(hardware)
    per_piece = 2 * config.num_hidden_layers * size * (4 * size + 2 * config.intermediate_size)
    run, _ = ours(inputs, vocabulary, hardware)
    run("refined", some)
    for method, seconds in least_seconds(run, DETAIL, inputs.texts, _REPEATS).items():
        rate = pieces / seconds
        share = f"layers at {rate * per_piece / limit:.0%} of {limit / 1e12:,.1f} TFLOP/s"
        line(method, rate, "pieces/s", "the loop", best, share)


def host_only(inputs, vocabulary, pieces):
    """With a model that takes no time: how fast a card could be fed."""
    run, annotator = ours(inputs, vocabulary, Hardware(torch.device("cpu"), torch.float32))
    generator = torch.Generator().manual_seed(0)
    ids = torch.randint(1, 20_000, (65_536, 10), generator=generator, dtype=torch.int32)
    sketches = torch.randint(256, (65_536, SKETCH_BYTES), generator=generator, dtype=torch.uint8)
    annotator.pieces_per_batch = len(ids)
    annotator._encoder = lambda batch, _: (None, None)
    annotator._ranker = lambda _, batch, own, count: ids[: len(own), :count]
    read = annotator._read
    annotator._read = lambda *given: [
        replace(r, sketches=sketches[: len(r.best())].numpy) for r in read(*given)
    ]
    line(
        "tokenising and writing",
        pieces / timed(lambda: run("refined", inputs.texts))[1],
        "pieces/s",
    )


def count_pieces(inputs, texts):
    return sum(map(len, inputs.backend.encode_batch(texts)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?")
    parser.add_argument("--model", default="google-bert/bert-base-cased")
    parser.add_argument("--words", type=int)
    parser.add_argument("--runtimes", action="store_true", help="torch.compile, ONNX and OpenVINO")
    parser.add_argument("--random", action="store_true")
    parser.add_argument("--host-only", action="store_true")
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    hardware = best_hardware()
    cpu = hardware.device.type == "cpu"
    words = options.words or (10_000 if cpu and not options.host_only else 8_000_000)
    if options.random:
        inputs = model_inputs.made_up(words)
    else:
        inputs = model_inputs.real(options.model, options.source, words)
    vocabulary = Vocabulary.build(inputs.backend, inputs.lexicon)
    pieces = count_pieces(inputs, inputs.texts)
    card = f"; {torch.cuda.get_device_name()}" if hardware.device.type == "cuda" else ""
    heading(f"Substitutes: {inputs.name}, {pieces:,} pieces; {machine()}{card}")
    if options.host_only:
        host_only(inputs, vocabulary, pieces)
    elif cpu and not options.random:
        on_cpu(inputs, vocabulary, hardware, pieces, options.runtimes)
    else:
        on_gpu(inputs, vocabulary, hardware, pieces)
    print(f"  peak memory, peers included: {peak_megabytes():,.0f} MB")


if __name__ == "__main__":
    main()
