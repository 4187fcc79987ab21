import numpy as np
import pandas as pd
import pytest

OUTCOMES = {
    "linear": {"outcome": "y"},
    "logistic": {"outcome": "ill"},
    "cox": {"outcome": "died", "time": "years", "horizon": 1},
}


@pytest.fixture
def people():
    random, rows = np.random.default_rng(4), 240
    a, b = random.normal(size=(2, rows))
    return pd.DataFrame(
        {
            "name": [f"p{row}" for row in range(rows)],
            "family": np.arange(rows) // 4,
            "a": a,
            "b": 100 + 20 * b,
            "site": random.choice(["north", "south", "west"], rows),
            "y": a + b / 2 + random.normal(size=rows),
            "ill": (a + random.logistic(size=rows) > 0).astype(int),
            "years": (random.exponential(size=rows) * np.exp(-a)).round(1) + 0.1,
            "died": (random.random(rows) < 0.7).astype(int),
            "set": np.where(np.arange(rows) < 180, "train", "test"),
        }
    )


@pytest.fixture(params=OUTCOMES)
def outcome(request):
    return OUTCOMES[request.param]
