"""`predcheck`, which opens the dashboard."""

import argparse
from pathlib import Path


def run(arguments: argparse.Namespace) -> None:
    from metrics import InputError
    from predcheck.dashboard import launch
    from predcheck.samples.sources import Source

    if arguments.port is not None and not 0 < arguments.port < 65536:
        raise InputError("--port must be from 1 to 65535.")
    source = None
    if arguments.file:
        if arguments.host:
            raise InputError("A file cannot be opened together with --host, since someone else might get it first.")
        if not Path(arguments.file).is_file():
            raise InputError(f"There is no file or command '{arguments.file}'. See 'predcheck --help'.")
        source = Source.of(arguments.file)
    launch.launch(source, arguments.port, arguments.host, open_browser=not arguments.no_browser)
