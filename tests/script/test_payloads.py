"""The types that the browser script is checked against describe what Python really sends."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import predcheck

DECLARATIONS = Path(__file__).with_name("payload.d.ts").read_text(encoding="utf-8")


def required_keys(interface):
    body = re.search(rf"interface {interface} .*?\n}}", DECLARATIONS, re.S).group()
    return set(re.findall(r"^  (\w+):", body, re.M))


@pytest.mark.parametrize(("outcome", "interface"), [("died", "ThresholdPayload"), ("yield", "SelectionPayload")])
def test_a_payload_has_the_declared_keys(outcome, interface, tmp_path):
    rows = pd.DataFrame({"died": np.arange(60) % 2, "yield": np.arange(60) % 23, "model": np.linspace(0.1, 0.9, 60)})
    predcheck.evaluate(rows, outcome=outcome, prediction="model", resamples=0).report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    payload = json.loads(re.search('<script type="application/json">(.*?)</script>', report).group(1))
    assert required_keys("Payload") | required_keys(interface) <= payload.keys()
