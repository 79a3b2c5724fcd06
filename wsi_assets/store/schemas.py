"""The columns of the stored tables. `docs/storage.md` says what each one means."""

import pyarrow as pa

DOCUMENTS = pa.schema(
    {
        "id": pa.string(),
        "title": pa.string(),
        "date": pa.string(),
        "fields": pa.map_(pa.string(), pa.string()),
    }
)
PASSAGES = pa.schema(
    {
        "passage": pa.uint32(),
        "document_id": pa.string(),
        "offset": pa.uint32(),
        "text": pa.string(),
        "gap": pa.string(),
        "hash": pa.uint64(),
    }
)
SENSES = pa.schema(
    {
        "lemma": pa.string(),
        "sense": pa.int16(),
        "stamp": pa.uint32(),
        "sampled": pa.uint32(),
        "representatives": pa.list_(pa.uint32()),
        "profile": pa.binary(),
        "typical": pa.list_(pa.uint32()),
    }
)
TAGS = pa.schema({"sense": pa.int16(), "confidence": pa.uint8()})
COUNTS = pa.schema(
    {"lemma": pa.string(), "sense": pa.int16(), "count": pa.int64(), "stamp": pa.uint32()}
)
POSTINGS = pa.schema(
    {"lemma": pa.string(), "passage": pa.uint32(), "start": pa.uint32(), "length": pa.uint8()}
    | dict(zip(TAGS.names, TAGS.types, strict=True))
)
FIELDS = pa.schema({"key": pa.string(), "document": pa.uint32()})
ISSUED = pa.schema(
    {
        "lemma": pa.string(),
        "sense": pa.int16(),
        "state": pa.string(),
        "successor": pa.int16(),
        "occurrences": pa.float32(),
        "anchors": pa.list_(pa.uint32()),
        "words": pa.list_(pa.uint16()),
    }
)
CHANGES = pa.schema(
    {
        "lemma": pa.string(),
        "sense": pa.int16(),
        "change": pa.string(),
        "other": pa.int16(),
        "occurrences": pa.float32(),
    }
)
