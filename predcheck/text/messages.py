"""Sentences that name options. Python shows a keyword, the command line a flag, and the dashboard a label."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import Formatter
from typing import Any


@dataclass(frozen=True)
class Named:
    """An option, with the value to give it if the sentence has one."""

    option: str
    value: str | None = None


@dataclass(frozen=True)
class Share:
    """A number from 0 to 1, which the dashboard takes and shows as a percentage."""

    value: float


Part = str | Named | Share


class Message(str):
    """As a string it is worded for Python. `+` keeps its parts; an f-string or `join` would lose them."""

    parts: tuple[Part, ...]

    def __new__(cls, *pieces: Part) -> "Message":
        parts = tuple(part for piece in pieces for part in getattr(piece, "parts", [piece]))
        message = super().__new__(cls, "".join(map(_for_python, parts)))
        message.parts = parts
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    @property
    def named(self) -> list[Named]:
        return [part for part in self.parts if isinstance(part, Named)]

    def renamed(self, options: Mapping[str, str]) -> "Message":
        swaps: dict[Part, Part] = {
            part: replace(part, option=options[part.option]) for part in self.named if part.option in options
        }
        return Message(*(swaps.get(part, part) for part in self.parts))


def naming(template: str, **values: Any) -> Message:
    """Each field of the template is an option: naming("Give {missing}.", missing=-9). Users' text is added with `+`."""
    parts: list[Part] = []
    for text, option, _, _ in Formatter().parse(template):
        parts.append(text)
        if option:
            parts.append(Named(option, str(values[option]) if option in values else None))
    return Message(*parts)


def _for_python(part: Part) -> str:
    if isinstance(part, Named):
        return f"`{part.option}`" if part.value is None else f"`{part.option}={part.value!r}`"
    return f"{part.value:g}" if isinstance(part, Share) else part


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def with_flags(text: str) -> str:
    def worded(part: Part) -> str:
        if isinstance(part, Named):
            return flag_of(part.option) + ("" if part.value is None else f"={part.value}")
        return _for_python(part)

    return "".join(map(worded, Message(text).parts))


def with_labels(text: str, labels: Mapping[str, str]) -> str:
    def worded(part: Part) -> str:
        if isinstance(part, Named):
            return ("" if part.value is None else f"{part.value} under ") + f"“{labels[part.option]}”"
        return f"{100 * part.value:g}%" if isinstance(part, Share) else part

    return "".join(map(worded, Message(text).parts))
