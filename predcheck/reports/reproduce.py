"""The command and the Python call that repeat an analysis. Files are named without their folders."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from predcheck.analysis.core import Analysis
from predcheck.options.declaration import AUTOMATIC
from predcheck.options.settings import OPTIONS, Settings
from predcheck.samples.sources import Source
from predcheck.tables import Table

_BARE = re.compile(r"[A-Za-z0-9_./=+-]+")
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'[$`"!\\“”„]')


def _quoted(word: str) -> str:
    """Double quotes mean the same in every shell. Where they cannot serve, single ones do in all but cmd.exe."""
    if _BARE.fullmatch(word):
        return word
    return shlex.quote(word) if _LIVE_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'


def _file_word(source: Source) -> str:
    name = f"{source.name}.csv" if isinstance(source.content, Table) else source.name
    return _quoted(f"./{name}" if name.startswith("-") else name)


def option_words(settings: Settings) -> Iterator[str]:
    for name, chosen in settings.as_written().items():
        option = OPTIONS[name]
        for value in chosen if isinstance(chosen, list) else [chosen]:
            if value is True:
                yield option.flag
                continue
            text = AUTOMATIC if value is None else str(value)
            # On its own, a value that starts with a hyphen would be read as another option.
            yield _quoted(f"{option.flag}={text}") if text.startswith("-") else f"{option.flag} {_quoted(text)}"


def command_line(analysis: Analysis, settings: Settings | None = None) -> str:
    """With `settings`, those are written in place of the analysis's own."""
    data = analysis.data
    files = [f"--join {_file_word(source)}" for source in data.others]
    if data.only:
        files.append(f"--only {_file_word(data.only)}")
    return " ".join(
        ["predcheck evaluate", _file_word(data.first), *files, *option_words(settings or analysis.settings)]
    )


def _file_argument(source: Source, variable: str) -> str:
    return variable if isinstance(source.content, Table) else repr(source.name)


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return repr(value[0] if len(value) == 1 and value[0] is not None else value)
    return repr(value)


def python_call(analysis: Analysis, settings: Settings | None = None) -> str:
    data = analysis.data
    arguments = [_file_argument(data.first, "data")]
    if others := [_file_argument(source, source.name.replace(" ", "_")) for source in data.others]:
        arguments.append(f"join={others[0]}" if len(others) == 1 else f"join=[{', '.join(others)}]")
    if data.only:
        arguments.append(f"only={_file_argument(data.only, 'listed_ids')}")
    arguments += [f"{name}={_literal(value)}" for name, value in (settings or analysis.settings).as_written().items()]
    listed = "".join(f"    {argument},\n" for argument in arguments)
    return f"import predcheck\n\nanalysis = predcheck.evaluate(\n{listed})\nprint(analysis.results)"
