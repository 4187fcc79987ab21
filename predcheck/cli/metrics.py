"""`predcheck metrics`."""

import argparse
import textwrap

from predcheck.options.declaration import KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kind", choices=KINDS, help="Only those for this kind of outcome.")


def run(arguments: argparse.Namespace) -> None:
    from metrics import CATALOGUE

    for kind in [arguments.kind] if arguments.kind else KINDS:
        print(f"{kind.capitalize()} outcomes")
        for metric in (each for each in CATALOGUE.values() if each.kind == kind):
            start = f"  {metric.key:<27} "
            print(
                textwrap.fill(
                    f"{metric.label}. {metric.meaning}", 118, initial_indent=start, subsequent_indent=" " * 30
                )
            )
        print()
