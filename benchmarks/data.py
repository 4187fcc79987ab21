"""Made-up tables for each kind of outcome, and the options that read them."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import predcheck

KINDS = ("binary", "survival", "continuous")
SHAPES = {"one model": (1, False), "five models, heavily tied": (5, True)}
HORIZON = 5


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


def class_table(rows: int, classes: int, seed: int = 11) -> pd.DataFrame:
    """Every class occurs, and the one that did is favoured."""
    random = np.random.default_rng(seed)
    observed = random.permutation(rows) % classes
    scores = random.normal(size=(rows, classes))
    scores[np.arange(rows), observed] += 1
    names = np.array([f"c{number}" for number in range(classes)])
    return pd.DataFrame(special.softmax(scores, axis=1), columns=[f"p_{name}" for name in names]).assign(
        observed_class=names[observed]
    )


def labelled(frame: pd.DataFrame, **levels: int) -> pd.DataFrame:
    """With a column for each option named, such as `by=20`, that deals the rows evenly among so many labels."""
    random = np.random.default_rng(12)
    return frame.assign(**{option: random.permutation(len(frame)) % count for option, count in levels.items()})


def options(frame: pd.DataFrame) -> dict[str, Any]:
    """For `predcheck.evaluate`: which column is which, and nothing else."""
    named = {option: option for option in ("by", "trait", "repeat", "id") if option in frame}
    if "observed_class" in frame:
        columns = ",".join(name for name in frame.columns if name.startswith("p_"))
        return named | {"outcome": "observed_class", "kind": "categorical", "prediction": columns}
    named["prediction"] = [name for name in frame.columns if name.startswith(("risk", "predicted"))]
    if "years" in frame:
        return named | {"outcome": "event", "time": "years", "horizon": HORIZON}
    return named | {"outcome": frame.columns[0]}


def evaluate(frame: pd.DataFrame, **more: Any) -> tuple[object, ...]:
    """All that `predcheck evaluate` prints."""
    evaluation = predcheck.evaluate(frame, **options(frame), **more)
    return evaluation.results, evaluation.comparisons, evaluation.notes
