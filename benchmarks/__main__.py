"""`python -m benchmarks [NAME ...]` prints tables of timings. A run of all of them also writes docs/speed.md."""

import sys
from importlib import import_module
from pathlib import Path

NAMES = ("kernels", "reading", "commands", "reports", "lessons", "dashboard", "classroom")
PAGE = Path(__file__).parents[1] / "docs" / "speed.md"
MARK = "<!-- Everything below is written by the benchmark. -->\n"


def _section(title: str, rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    return "\n".join(["", f"### {title}", "", *lines, ""])


def main(names: list[str]) -> None:
    sections = []
    for name in names or NAMES:
        module = import_module(f"benchmarks.{name}")
        found = {}
        if hasattr(module, "measure"):
            rows = [
                [job, f"{ours:.3f}", peer, f"{theirs:.3f}", f"{theirs / ours:.2f}"]
                for job, ours, peer, theirs in module.measure()
            ]
            found[name.capitalize()] = [["Job", "Seconds", "Against", "Its seconds", "Times as fast"], *rows]
        if hasattr(module, "tables"):
            found |= module.tables()
        for title, rows in found.items():
            sections.append(_section(title, rows))
            print(sections[-1], flush=True)
    if not names:
        PAGE.write_text(
            PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "".join(sections), encoding="utf-8"
        )


main(sys.argv[1:])
