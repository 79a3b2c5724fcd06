"""The DuckDB index from lemmas to their occurrences, and sampling through it."""
