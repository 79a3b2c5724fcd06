import numpy as np

from wsi_assets.senses.typical import typical_marks
from wsi_assets_tests.senses.made_up import sample_of

USUAL, ODD = [1, 2, 3, 4, 5], [1, 20, 21, 22, 23]


def chosen(substitutes, own=None, **columns):
    """Each sense's rows."""
    rows = len(substitutes)
    sample = sample_of(substitutes, **columns).append_column("mark", [np.arange(rows, dtype="u4")])
    own = np.zeros(rows, int) if own is None else np.array(own)
    return typical_marks(sample, own, own.max() + 1).to_pylist()


def test_each_sense_gets_the_uses_nearest_its_own_centre():
    first, second, rare = chosen(
        [ODD, *[USUAL] * 5, USUAL, *[ODD] * 5, *[USUAL] * 4], [0] * 6 + [1] * 6 + [2] * 3 + [-1]
    )
    assert (first[:3], second[:3], rare) == ([1, 2, 3], [7, 8, 9], [])


def test_sketches_tell_where_substitutes_do_not():
    sketches = np.zeros((12, 40), np.uint8)
    sketches[:2] = 255
    (rows,) = chosen([USUAL] * 12, sketches=sketches, letter_case=np.zeros(12, np.int8))
    assert min(rows[:3]) >= 2


def test_a_fixed_phrase_or_one_document_does_not_take_every_place():
    varied = [[1, 2, 100 + n, 200 + n, 300 + n] for n in range(20)]
    (rows,) = chosen([USUAL] * 20 + varied)
    assert rows[0] < 20 <= max(rows)
    (rows,) = chosen(varied, sources=[0] * 18 + [1, 2])
    assert rows[:3] == [0, 18, 19]
