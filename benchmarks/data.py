"""Made-up tables for each kind of outcome, and the options that read them."""

import numpy as np
import pandas as pd
from scipy import special

KINDS = ("binary", "survival", "continuous")
SHAPES = {"one model": (1, False), "five models, heavily tied": (5, True)}


def table(kind: str, rows: int, models: int = 1, tied: bool = False, seed: int = 11) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    signal = random.normal(size=rows)
    scores = [signal + random.normal(0, 0.2 + 0.2 * model, rows) for model in range(models)]
    if kind == "continuous":
        columns = {"observed": (signal + random.normal(size=rows)).round(4)}
        return pd.DataFrame(columns | {f"predicted_{n}": s.round(1 if tied else 8) for n, s in enumerate(scores, 1)})
    if kind == "binary":
        columns = {"outcome": (random.random(rows) < special.expit(signal - 1.5)).astype(np.int8)}
    else:
        event, censoring = random.exponential(20 * np.exp(-signal)), random.uniform(0, 12, rows)
        columns = {
            "years": np.minimum(event, censoring).round(1 if tied else 6),
            "event": (event < censoring).astype(np.int8),
        }
    risks = (np.clip(special.expit(score - 1.5), 0.01, 0.99).round(2 if tied else 8) for score in scores)
    return pd.DataFrame(columns | {f"risk_5y_{number}": risk for number, risk in enumerate(risks, 1)})


def options(frame: pd.DataFrame) -> dict[str, object]:
    """For `predcheck.evaluate`."""
    predictions = [name for name in frame.columns if name.startswith(("risk", "predicted"))]
    if "years" in frame:
        return {"outcome": "event", "time": "years", "horizon": 5, "prediction": predictions, "threshold": 0.2}
    return {"outcome": frame.columns[0], "prediction": predictions} | ({"threshold": 0.2} if "outcome" in frame else {})
