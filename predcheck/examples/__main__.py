from pathlib import Path

from predcheck.examples.recipes import RECIPES, as_csv

for name in RECIPES:
    (Path(__file__).parent / "data" / f"{name}.csv").write_text(as_csv(name), encoding="utf-8", newline="")
