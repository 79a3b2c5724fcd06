"""Time the `substitutes` stage beside a plain fp32 transformers loop, and compare their top fives.

python benchmarks/substitutes.py [SOURCE] [--model NAME] [--words N]
"""

import argparse
import json
import platform
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from wsi_assets import pipeline
from wsi_assets.config import WIKIPEDIA_EXCERPT, Home
from wsi_assets.declaring import declare
from wsi_assets.sources.discovery import discover
from wsi_assets.sources.document import Columns
from wsi_assets.sources.formats import read_documents
from wsi_assets.sources.passages import split_passages
from wsi_assets.store.stages import Build
from wsi_assets.store.tables import read_table
from wsi_assets.substitutes.detail import DETAIL
from wsi_assets.substitutes.stage import preparation
from wsi_assets.substitutes.vocabulary import Vocabulary


def some_passages(source, words, tokenizer):
    """Every fifth passage that fits the model, since the plain loop cannot read longer ones."""
    documents = (d for f in discover([source]).files for d in read_documents(f, Columns()))
    passages = (text for d in documents for _, text, _ in split_passages(d.text))
    for number, text in enumerate(passages):
        if number % 5 == 0 and len(tokenizer(text, verbose=False).input_ids) <= 512:
            yield text
            if (words := words - len(text.split())) <= 0:
                return


@torch.inference_mode()
def plain_loop(model, tokenizer, texts):
    """Length-sorted batches of 16, with a softmax and the top 100 at every position."""
    order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    results = {}
    for first in range(0, len(order), 16):
        numbers = order[first : first + 16]
        batch = tokenizer([texts[n] for n in numbers], padding=True, return_tensors="pt")
        best = model(**batch.to(model.device)).logits.softmax(-1).topk(100).indices.cpu().numpy()
        results |= {n: (batch.encodings[row], best[row]) for row, n in enumerate(numbers)}
    return results


def top_five_overlap(occurrences, reference, vocabulary):
    substitute = {piece: n for n, pieces in enumerate(vocabulary.pieces) for piece in pieces}
    shares = []
    for row in occurrences.to_pylist():
        encoding, best = reference[row["passage"]]
        first, last = (encoding.char_to_token(row["start"] + n) for n in (0, row["length"] - 1))
        if first == last and row["substitutes"][0]:
            merged = dict.fromkeys(substitute[t] for t in best[first].tolist() if t in substitute)
            five = [each for each in merged if vocabulary.lemmas[each] != row["lemma"]][:5]
            if len(five) == 5:
                shares.append(len(set(five) & set(row["substitutes"][:5])) / 5)
    return float(np.mean(shares))


def timed_stage(home, source, model, method):
    """The stage's output and seconds, leaving out the loading and calibrating of the model."""
    declare(home, method, [source], {"model": model, "method": method, "shards": 1})
    build = Build(home, method)
    build.materialise(pipeline.SOURCE_FILES)
    build.materialise(pipeline.CORPUS)
    pipeline.SUBSTITUTES.prepare(build, 0)
    list(preparation(build).annotator().annotate([["Warm up the kernels."]], DETAIL["paper"]))
    started = time.perf_counter()
    build.materialise(pipeline.SUBSTITUTES)
    return build, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=WIKIPEDIA_EXCERPT)
    parser.add_argument("--model", default="google-bert/bert-base-cased")
    parser.add_argument("--words", type=int, default=25_000)
    options = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(options.model)

    with tempfile.TemporaryDirectory() as folder:
        home, source = Home.at(folder), Path(folder, "text.jsonl")
        passages = some_passages(options.source, options.words, tokenizer)
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in passages))
        seconds = {}
        for method in ("paper", "refined"):
            build, seconds[method] = timed_stage(home, source, options.model, method)
        hardware = preparation(build).annotator().hardware
        texts = read_table(build.require(pipeline.CORPUS) / "passages.parquet")["text"].to_pylist()
        occurrences = read_table(build.require(pipeline.SUBSTITUTES) / "occurrences.parquet")
        vocabulary = Vocabulary.load(preparation(build).make() / "vocabulary.parquet")

    model = AutoModelForMaskedLM.from_pretrained(options.model, dtype=torch.float32)
    model.to(hardware.device)
    started = time.perf_counter()
    reference = plain_loop(model, tokenizer, texts)
    plain = time.perf_counter() - started

    pieces = sum(sum(encoding.attention_mask) for encoding, _ in reference.values())
    print(f"{options.model}: {len(texts):,} passages, {pieces:,} pieces")
    print(f"{platform.machine()}, {torch.get_num_threads()} threads; {hardware}")
    for name, taken in {"plain fp32 loop": plain, **seconds}.items():
        print(f"{name:<17}{pieces / taken:9,.0f} pieces/s {plain / taken:6.2f}x")
    print(f"top-five overlap {top_five_overlap(occurrences, reference, vocabulary):9.1%}")


if __name__ == "__main__":
    main()
