import numpy as np
import pyarrow as pa

from wsi_assets.store import tables


def test_substitute_ids_of_a_multilingual_vocabulary_come_back_whole(tmp_path):
    ids = np.random.default_rng(0).integers(250_000, size=(50, 10), dtype=np.uint32)
    table = pa.table({"substitutes": tables.from_matrix(ids)})
    tables.write_table(tmp_path / "file", tables.packed(table))
    assert tables.read_table(tmp_path / "file") == table
