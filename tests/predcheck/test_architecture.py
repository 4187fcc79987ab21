import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import metrics
from metrics import scales
from predcheck import tables
from predcheck.options import settings

ROOT = Path(__file__).parents[2]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path, node.module


def test_metrics_imports_only_numpy_and_scipy():
    assert {name.split(".")[0] for _, name in imports("metrics")} - sys.stdlib_module_names == {
        "metrics",
        "numpy",
        "scipy",
    }


def test_only_the_dashboard_imports_streamlit():
    assert {path.parent.name for path, name in imports("predcheck") if name.startswith("streamlit")} == {"dashboard"}


def test_nothing_but_the_launcher_imports_the_dashboard_or_the_pages():
    importers = {path for path, name in imports("predcheck") if name.startswith(("predcheck.dashboard", "pages"))}
    assert {path.name for path in importers if path.parent.name != "dashboard"} == {"dashboard.py"}


def test_pages_hold_no_statistics():
    assert all(name.startswith("predcheck.") for _, name in imports("pages"))


@pytest.mark.parametrize("words", [["--help"], ["evaluate", "--help"], ["fit", "--help"]])
def test_help_loads_nothing_heavy(words):
    code = f"import sys\nfrom predcheck.cli import main\ntry: main({words})\nfinally: print('numpy' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    assert run.stdout.endswith("False\n")


def test_the_light_copies_of_choices_match_their_sources():
    assert (settings.KINDS, settings.SCALES) == (metrics.KINDS, scales.SCALES)
    assert settings.OPTIONS["separator"].choices == tables.SEPARATORS


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pinned = {line.split("==")[0] for line in (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()}
    assert {each.split(">")[0].split("=")[0] for each in project["dependencies"]} <= pinned
