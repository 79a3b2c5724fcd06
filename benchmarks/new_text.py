"""Tag some of a corpus's own documents as new text: agreement, and speed beside the model pass.

python -m benchmarks.new_text CORPUS [--words 50000]
"""

import argparse
import time

import spacy

from benchmarks.report import heading, line, timed
from wsi_assets.home import Home
from wsi_assets.new_text import TextTagger
from wsi_assets.query.result import Result
from wsi_assets.store import tables
from wsi_assets.substitutes.batching import in_chunks


def first_documents(shard, words):
    """Their passages, and their whole texts."""
    passages, texts = [], {}
    for row in tables.read_table(shard.corpus / "passages.parquet").to_pylist():
        if words <= 0 and row["document_id"] not in texts:
            break
        passages.append(row)
        texts[row["document_id"]] = texts.get(row["document_id"], "") + row["text"] + row["gap"]
        words -= len(row["text"].split())
    return passages, texts


def stored_tags(result, passages):
    rows = result.shards[0].tagged()
    tags = set()
    for row in rows.filter(rows["passage"].to_numpy() < len(passages)).to_pylist():
        passage, name = passages[row["passage"]], result.shown(row["lemma"], row["sense"])
        tags.add((passage["document_id"], passage["offset"] + row["start"], name))
    return tags


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    result = Result(Home.at(), options.corpus)
    passages, documents = first_documents(result.shards[0], options.words)
    texts, parts = list(documents.values()), [row["text"] for row in passages]
    words = sum(len(text.split()) for text in texts)
    chunks = list(in_chunks(parts))

    tagger, nlp = TextTagger(result), spacy.blank(result.settings["language"])
    nlp.add_pipe("wsi_senses", config={"corpus": options.corpus})
    tagger.tag(parts[:20]), list(nlp.pipe(parts[:20]))
    _, peer = timed(lambda: list(tagger.annotate(chunks)), clock)
    tagged, seconds = timed(lambda: tagger.tag(texts), clock)
    _, piped = timed(lambda: list(nlp.pipe(texts)), clock)
    sentences = [part.partition(". ")[0] for part in parts[:50]]
    _, singly = timed(lambda: [tagger.tag([sentence]) for sentence in sentences], clock)

    stored = stored_tags(result, passages)
    again = {
        (document, tag["start"], tag["sense"])
        for document, tags in zip(documents, tagged, strict=True)
        for tag in tags
    }
    heading(f"New text: {words:,} words, {result.settings['model']}")
    agreement = f"{len(stored & again) / max(len(stored), len(again)):.2%} of the stored tags"
    line("texts in, tags out", words / seconds, "words/s", "model pass", words / peer, agreement)
    line("spaCy's pipe", words / piped, "words/s", "model pass", words / peer)
    line("one sentence a call", len(sentences) / singly, "calls/s")


if __name__ == "__main__":
    main()
