"""From the vocabulary head's scores to each target's best lemmas, as tensor operations."""

import numpy as np
import torch

from wsi_assets.substitutes.batching import Batch, Ints
from wsi_assets.substitutes.hardware import Hardware
from wsi_assets.substitutes.vocabulary import Vocabulary

# bf16 scores often tie, and the winner depends on how many are ranked. With one number for all
# methods, the paper's five are the start of any longer list.
_RANKED = 12
_GROUPS = 512


class Ranker:
    """`columns` are the tokens to score, in blocks.

    Block `b` holds the `b`-th spelling of substitutes 1, 2, ..., as far as they have one. Merging
    by lemma is then one maximum of two slices a block.
    """

    def __init__(self, vocabulary: Vocabulary, tokens: int, hardware: Hardware) -> None:
        spellings = vocabulary.pieces
        first, *others = (
            [pieces[rank] for pieces in spellings if len(pieces) > rank]
            for rank in range(len(spellings[1]))
        )
        self._lemmas = len(first)
        first += first[:1] * (-len(first) % _GROUPS)
        self._blocks = [len(block) for block in (first, *others)]
        columns = np.concatenate([first, *others])
        # A GPU's fastest kernels need aligned rows.
        self.columns: Ints = np.pad(columns, (0, -len(columns) % 64), "edge")
        self._ids_of_tokens = np.zeros(tokens, np.int64)
        for number, pieces in enumerate(spellings):
            self._ids_of_tokens[pieces] = number
        self._upload = hardware.upload

    def __call__(self, scores: torch.Tensor, batch: Batch, own: Ints, count: int) -> torch.Tensor:
        """The ids of each target's best lemmas. A lemma scores as its best spelling."""
        merged, *others = scores[:, : sum(self._blocks)].split(self._blocks, dim=1)
        for block in others:
            merged[:, : block.shape[1]].clamp_(min=block)
        merged[:, self._lemmas :] = -torch.inf
        # A word is no substitute for itself, and nor is a piece of it: "macro" for "macrophage".
        targets = np.arange(len(own))
        rows = np.concatenate([targets, np.repeat(targets, batch.piece_counts)])
        ids = np.concatenate([own, self._ids_of_tokens[batch.tokens[batch.pieces]]])
        # A plain number would be copied to a GPU, and make the host wait for all that is queued.
        worst = merged.new_full((), -torch.inf)
        merged[self._upload(rows[ids > 0]), self._upload(ids[ids > 0] - 1)] = worst

        # The best lemmas lie in the groups with the best maxima, which are far quicker to find.
        grouped = merged.unflatten(1, (-1, _GROUPS))
        groups = grouped.amax(1).topk(_RANKED).indices
        shortlist = grouped.gather(2, groups[:, None].expand(-1, grouped.shape[1], -1))
        best = shortlist.flatten(1).topk(_RANKED).indices[:, :count]
        return (best // _RANKED * _GROUPS + groups.gather(1, best % _RANKED)).int() + 1
