"""Ids for records that bring none."""

import hashlib
import sqlite3


class Identities:
    """Hands out ids that are unique within one file."""

    def __init__(self) -> None:
        # A nameless database moves to a temporary file as it grows, so memory stays bounded.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, uses INT) WITHOUT ROWID")

    def from_text(self, text: str) -> str:
        """An id that survives the insertion of other records. Repeats get `-2`, `-3` and so on."""
        digest = hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
        uses = self._count(digest)
        return digest if uses == 1 else f"{digest}-{uses}"

    def close(self) -> None:
        self._seen.close()

    def _count(self, wanted: str) -> int:
        query = "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1"
        return int(self._seen.execute(f"{query} RETURNING uses", (wanted,)).fetchone()[0])
