"""DuckDB for a step's own work."""

from pathlib import Path

import duckdb


def scratch_database(folder: Path) -> duckdb.DuckDBPyConnection:
    """Past its share of memory it spills under `folder`, and tidies that away on closing."""
    return duckdb.connect(config={"memory_limit": "2GB", "temp_directory": str(folder / "spill")})
