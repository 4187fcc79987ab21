"""Text for print: fonts that have its letters, its width, and where it wraps."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from predcheck.text.wording import printable

FONT, PLACEHOLDERS = "DejaVu Sans", "Last Resort"
LINE_HEIGHT = 1.3


@cache
def _installed_fonts() -> list[tuple[str, str]]:
    """Families and files, with the fonts that only draw placeholders last."""
    from matplotlib.font_manager import fontManager

    upright = (entry for entry in reversed(fontManager.ttflist) if entry.style == entry.stretch == "normal")
    paths = {entry.name: entry.fname for entry in upright if entry.weight == 400}
    order = sorted(paths, key=lambda name: (name != FONT, PLACEHOLDERS in name, "Sans" not in name, name))
    return [(name, paths[name]) for name in order]


@cache
def glyph_of(letter: str) -> tuple[str, float] | None:
    """The first family that has the letter, and the letter's width at size 1."""
    from matplotlib.ft2font import FT2Font, LoadFlags

    for family, path in _installed_fonts():
        # A font may have been removed since it was listed, or hold only bitmaps.
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            if font.get_char_index(ord(letter)):
                font.set_size(100, 72)
                return family, font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
    return None


@dataclass(frozen=True)
class Lettering:
    size: float

    @property
    def line(self) -> float:
        return self.size * LINE_HEIGHT

    def width(self, text: str) -> float:
        return self.size * sum(glyph[1] for glyph in map(glyph_of, text) if glyph)

    def widest(self, lines: Iterable[str]) -> float:
        return max(map(self.width, lines), default=0.0)

    def wrapped(self, text: str, room: float) -> list[str]:
        """Broken at spaces where there are any, and within words where there are not."""
        lines, line = [], ""
        for letter in " ".join(printable(text).split()):
            line += letter if glyph_of(letter) else "\ufffd"
            if len(line) > 1 and self.width(line) > room:
                before, _, after = line.rpartition(" ")
                lines.append(before or line[:-1])
                line = after if before else line[-1]
        return [*lines, line] if line else lines
