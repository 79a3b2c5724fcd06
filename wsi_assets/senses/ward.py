"""Ward's clustering by nearest-neighbour chains, in place on a square matrix."""

import numpy as np
from numpy.typing import NDArray

from wsi_assets.compiled import compiled
from wsi_assets.senses.evidence import Floats
from wsi_assets.senses.nodes import heaviest, renumber

_GONE = np.int32(0x7F800000)


@compiled
def ward(distances: Floats, clusters: int) -> NDArray[np.int32]:
    """Each point's cluster. `distances` are squared and not negative, and are overwritten."""
    count = len(distances)
    sizes, gone = np.ones(count, np.float32), np.zeros(count, np.int32)
    # The merge that ends a cluster is filed under it: into what, and at what height.
    into, heights = np.empty(count, np.int32), np.zeros(count, np.float32)
    alive, chain, links = np.empty(count, np.int32), np.empty(count, np.int32), 0
    for point in range(count):
        alive[point], into[point], distances[point, point] = point, point, np.inf

    for left in range(count, 1, -1):
        if not links:
            chain[0], links = alive[0], 1
        while True:
            one = chain[links - 1]
            other = _nearest(distances[one], gone)
            if links > 1 and distances[one, chain[links - 2]] <= distances[one, other]:
                break
            chain[links] = other
            links += 1
        links -= 2
        kept, ended = min(one, chain[links]), max(one, chain[links])
        own, theirs, height = distances[kept], distances[ended], distances[kept, ended]
        mine, added = sizes[kept], sizes[ended]
        for i in range(count):
            joined = (mine + sizes[i]) * own[i] + (added + sizes[i]) * theirs[i] - sizes[i] * height
            own[i] = abs(joined) / (mine + added + sizes[i])
        sizes[kept], gone[ended], into[ended] = mine + added, _GONE, kept
        heights[ended] = height + np.float32(1e-6)
        place = 0
        for i in range(left):
            alive[place] = point = alive[i]
            distances[point, kept] = own[point]
            place += point != ended

    for point in heaviest(heights, clusters - 1):
        into[point] = point
    for point in range(count):
        into[point] = into[into[point]]
    renumber(into)
    return into


@compiled
def _nearest(distances: Floats, gone: NDArray[np.int32]) -> int:
    # Floats that are not negative are in the order of their bits, and integers vectorise.
    bits, least = distances.view(np.int32), np.int64(1) << 62
    for i in range(len(bits)):
        least = min(least, np.int64(bits[i] | gone[i]) << 16 | i)
    return int(least & 0xFFFF)
