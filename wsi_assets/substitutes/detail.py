"""How much each method needs the model pass to keep."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Detail:
    substitutes: int
    max_pieces: int
    """Words that the tokenizer cuts into more pieces get no substitutes."""


DETAIL = {"paper": Detail(substitutes=5, max_pieces=1)}
