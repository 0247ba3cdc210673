import copy
import pickle

import numpy as np
import pytest
from scipy import stats

from dominosim._game.asking.lazy_generator import LazyGenerator


@pytest.mark.parametrize(
    "use",
    [
        lambda rng: [rng.random(), rng.integers(100), *rng.permutation(5)],
        lambda rng: rng.bit_generator.state,
        lambda rng: rng.spawn(2)[1].random(),
        lambda rng: np.random.default_rng(rng).random(),
        lambda rng: pickle.loads(pickle.dumps(rng)).random(),
        lambda rng: copy.deepcopy(rng).random(),
        lambda rng: stats.norm.rvs(random_state=rng),
    ],
)
def test_it_gives_what_a_seeded_generator_gives(use):
    seed = 2**64 - 5
    assert use(LazyGenerator(seed)) == use(np.random.default_rng(seed))
