"""How much each method needs the model pass to keep."""

from dataclasses import dataclass

SKETCH_DIMENSIONS = 160
SKETCH_BYTES = SKETCH_DIMENSIONS // 4


@dataclass(frozen=True)
class Detail:
    substitutes: int
    max_pieces: int
    """Words that the tokenizer cuts into more pieces get no substitutes."""
    sketched: bool
    """Whether the word's letter case, number of pieces and hidden-state sketch are kept."""


FULL = Detail(substitutes=10, max_pieces=255, sketched=True)
DETAIL = {"refined": FULL, "paper": Detail(substitutes=5, max_pieces=1, sketched=False)}
