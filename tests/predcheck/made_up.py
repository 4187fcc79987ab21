"""Made-up columns for tests of the proposal: outcomes, their predictions, and what files hold beside them."""

import numpy as np
import pandas as pd
from scipy import special


def columns(seed, n=240):
    random = np.random.default_rng(seed)
    signal, age, sex = random.normal(size=n), random.normal(60, 10, n).round(), random.integers(0, 2, n)
    logit = 1.3 * signal + 0.03 * (age - 60) + 0.4 * sex - 0.9
    p, q = (special.expit(each).round(4) for each in (logit, 0.7 * logit - 0.2 + random.normal(0, 0.6, n)))
    y, call = (random.random(n) < p).astype(int), (p > 0.5).astype(int)
    fit = (50 + 4 * logit).round(3)
    value = (fit + random.normal(0, 4, n)).round(2)
    failure, end = random.exponential(4 * np.exp(-0.8 * logit)), random.uniform(1, 10, n)
    risk = (1 - np.exp(-5 / 4 * np.exp(0.8 * logit))).round(5)
    shares = special.softmax(random.normal(0, 1.6, (n, 3)), axis=1).round(4)
    se = random.uniform(0.2, 0.5, n).round(3)
    return pd.DataFrame(
        {
            "id": [f"S{number}" for number in random.permutation(n) + 1000],
            "row": np.arange(1, n + 1),
            "fold": random.permutation(n) % 5 + 1,
            "age": age,
            "sex": sex,
            "flag": random.integers(0, 2, n),
            "noise": random.normal(25, 4, n).round(1),
            "share": random.random(n).round(3),
            "days": random.integers(1, 30, n),
            "marker": np.exp(0.5 * signal + random.normal(2, 0.4, n)).round(2),
            "y": y,
            "p": p,
            "q": q,
            "not_p": (1 - p).round(4),
            "percent": (100 * p).round(2),
            "logit": logit.round(4),
            "call": call,
            "other_call": (q > 0.4).astype(int),
            "correct": (call == y).astype(int),
            "confidence": np.maximum(p, 1 - p).round(4),
            "band": np.array(["low", "middle", "high"])[np.searchsorted([0.2, 0.6], p)],
            "p_low": special.expit(logit - 2 * se).round(4),
            "p_high": special.expit(logit + 2 * se).round(4),
            "p_error": (y - p).round(4),
            "se": se,
            "value": value,
            "fit": fit,
            "other_fit": (fit + random.normal(0, 2, n)).round(3),
            "deviation": (fit - fit.mean()).round(3),
            "fit_low": (fit - 8 * se).round(3),
            "fit_high": (fit + 8 * se).round(3),
            "error": (value - fit).round(3),
            "size_of_error": np.abs(value - fit).round(3),
            "time": np.minimum(failure, end).round(3),
            "status": (failure <= end).astype(int),
            "risk": risk,
            "survival": (1 - risk).round(5),
            "class": (random.random((n, 1)) > shares.cumsum(axis=1)[:, :2]).sum(axis=1),
            "class_called": shares.argmax(axis=1),
            **{f"class_{number}": shares[:, number] for number in range(3)},
        }
    )


def table(header, seed=1, n=240):
    """From "name=column, name=column:no/yes", where the words after a colon stand for 0, 1 and so on."""
    source, made = columns(seed, n), {}
    for entry in header.split(", "):
        name, _, column = entry.rpartition("=")
        column, _, labels = column.partition(":")
        made[name or column] = np.array(labels.split("/"))[source[column]] if labels else source[column]
    return pd.DataFrame(made)
