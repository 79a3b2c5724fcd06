import numpy as np
import torch

from wsi_assets.senses.similarity import directions
from wsi_assets.substitutes.sketches import DECODED, Projection


def test_calibration_removes_the_centre_and_what_varies_within_a_document():
    generator = np.random.default_rng(0)
    groups = np.repeat(np.arange(600), 4)
    states = 50 + generator.normal(size=(600, 200))[groups] + generator.normal(0, 0.2, (2400, 200))
    states[:, :5] += generator.normal(0, 20, (2400, 5))
    states = states.astype(np.float32)

    sketches = Projection.fit(states, groups).sketcher("cpu")(torch.tensor(states)).numpy()
    assert sketches.shape == (2400, 40)
    points = directions(sketches, DECODED)
    assert (points[0::4] * points[1::4]).sum(1).mean() > 0.7
    assert abs((points[4:] * points[:-4]).sum(1)).mean() < 0.1
