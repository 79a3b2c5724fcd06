"""Read Parquet tables, a batch of rows at a time."""

from collections.abc import Iterator

from wsi_assets.sources.document import Columns, Document
from wsi_assets.sources.source_file import SourceFile
from wsi_assets.sources.streams import damaged, open_bytes
from wsi_assets.sources.tables import table_documents

_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read_parquet(file: SourceFile, named: Columns) -> Iterator[Document]:
    # Imported late because it is slow to load, and the other formats do without it.
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_bytes(file.path) as stream:
        try:
            table = pq.ParquetFile(
                stream, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
            )
            # Python's datetime cannot hold the nanoseconds that pandas writes.
            schema = pa.schema(
                field.with_type(pa.string()) if pa.types.is_temporal(field.type) else field
                for field in table.schema_arrow
            )
            batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
            rows = (row for batch in batches for row in batch.cast(schema).to_pylist())
            yield from table_documents(file, schema.names, enumerate(rows, 1), named)
        except (pa.ArrowException, ValueError) as error:
            raise damaged(file.path, str(error)) from error
