import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import metrics
from metrics import scales
from predcheck.options import settings
from predcheck.sections.contents import SECTIONS
from predcheck.tables import separators
from predcheck.text.messages import naming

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


def test_options_know_nothing_of_data():
    packages = {name.split(".")[1] for _, name in imports("predcheck/options") if name.startswith("predcheck.")}
    assert packages == {"options", "text"}


def test_pages_hold_no_statistics():
    assert all(name.startswith("predcheck.") for _, name in imports("pages"))


@pytest.mark.parametrize("words", [["--help"], ["evaluate", "--help"], ["fit", "--help"]])
def test_help_loads_nothing_heavy(words):
    code = f"import sys\nfrom predcheck.cli import main\ntry: main({words})\nfinally: print('numpy' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    assert run.stdout.endswith("False\n")


def test_the_light_copies_of_choices_match_their_sources():
    assert (settings.KINDS, settings.SCALES) == (metrics.KINDS, scales.SCALES)
    assert set(settings.OPTIONS["separator"].choices) == set(separators.DELIMITERS)


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pinned = {line.split("==")[0] for line in (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()}
    assert {each.split(">")[0].split("=")[0] for each in project["dependencies"]} <= pinned


def nodes(folder):
    for path in (ROOT / folder).rglob("*.py"):
        yield from ((path, node) for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def test_predcheck_uses_only_the_public_names_of_metrics():
    private = [
        (path.name, node.module, alias.name)
        for path, node in nodes("predcheck")
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "metrics"
        for alias in node.names
        if alias.name not in getattr(import_module(node.module), "__all__", ())
    ]
    assert private == []


@pytest.mark.parametrize("package", ["metrics", "predcheck"])
def test_no_modules_import_each_other_in_a_circle(package):
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / package).rglob("*.py")}
    graph = {name: set() for name in modules}
    names = {path: name for name, path in modules.items()}
    for path, node in nodes(package):
        if isinstance(node, ast.ImportFrom):
            graph[names[path]] |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)} & graph.keys()
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_every_topic_of_a_metric_is_declared():
    assert {metric.topic for metric in metrics.CATALOGUE.values()} == set(metrics.TOPICS)


def test_a_message_names_real_options_and_holds_no_users_text():
    calls = [
        node for _, node in nodes("predcheck") if isinstance(node, ast.Call) and ast.unparse(node.func) == "naming"
    ]
    assert len(calls) > 50
    for template in (call.args[0] for call in calls):
        assert isinstance(template, ast.Constant), ast.unparse(template)
        assert {each.option for each in naming(template.value).named} <= settings.LABELS.keys()


def test_no_message_outside_the_command_line_spells_a_flag():
    flags = tuple(f" {option.flag}" for option in settings.OPTIONS.values())
    spelt = [
        (path.name, node.value)
        for path, node in nodes("predcheck")
        if path.parent.name != "cli" and isinstance(node, ast.Constant) and any(f in str(node.value) for f in flags)
    ]
    assert spelt == []


def test_options_and_sections_name_only_each_other():
    for option in settings.OPTIONS.values():
        skipped = [skip if isinstance(skip, str) else skip[1] for skip in option.skips]
        assert {*(option.sections or ()), *skipped} <= SECTIONS.keys(), option.name
    for section in SECTIONS.values():
        assert all(settings.OPTIONS[name].on_pages for name in section.is_about), section.name
