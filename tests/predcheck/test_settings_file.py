import json
from dataclasses import asdict
from pathlib import Path

from predcheck.options.settings_file import Saved


def test_a_file_of_version_1_opens_whole():
    """The file sets every option of that version away from its default. It must never be edited."""
    content = Path(__file__).with_name("settings_version_1.json").read_bytes()
    opened = json.loads(json.dumps(asdict(Saved.read(content).settings)))
    saved = json.loads(content)["settings"]
    # These can now have several values, so each is a list of one.
    assert {name: opened[name] for name in saved} == saved | {name: [saved[name]] for name in ("cut", "censored", "on")}
