"""A Matplotlib figure on which marks and text are placed in points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from predcheck.figures.lettering import FONT, PLACEHOLDERS, Lettering, glyph_of

INK, GRID_INK, GUIDE_INK = "#1a1a1a", "#e8e8e8", "#666666"


class Sheet:
    """A figure whose coordinates are points from its bottom left."""

    def __init__(self, width: float, height: float, lettering: Lettering) -> None:
        from matplotlib.figure import Figure
        from matplotlib.transforms import Affine2D

        self.figure = Figure((width / 72, height / 72), facecolor="white")
        self.points, self.lettering = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans, lettering

    def add(self, artist: Any, clip: Any = None) -> None:
        artist.set_transform(self.points)
        artist.set_zorder(len(self.figure.artists))
        self.figure.add_artist(artist)
        artist.set_clip_box(clip)

    def stroke(self, x: Any, y: Any, colour: str, width: float, clip: Any = None, **style: Any) -> None:
        from matplotlib.lines import Line2D

        self.add(Line2D(x, y, color=colour, linewidth=width, solid_capstyle="butt", **style), clip)

    def segments(self, ends: Sequence[Any], colour: str, width: float, clip: Any = None) -> None:
        """`ends` is x and y of the starts, then x and y of the ends; a single number serves for all."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(*ends, np.nan)
        self.stroke(np.ravel([x0, x1, gap], "F"), np.ravel([y0, y1, gap], "F"), colour, width, clip)

    def fill(self, x: Any, y: Any, clip: Any = None, **style: Any) -> None:
        from matplotlib.patches import Polygon

        self.add(Polygon(np.column_stack([x, y]), **style), clip)

    def write(self, lines: Sequence[str], x: float, y: float, align: Any = "center", upright: bool = False) -> None:
        """The first line is centred on y, or on x where the text runs upwards."""
        from matplotlib.text import Text

        for number, line in enumerate(lines):
            drop = number * self.lettering.line + 0.35 * self.lettering.size
            families = dict.fromkeys([FONT, *(glyph[0] for glyph in map(glyph_of, line) if glyph), "sans-serif"])
            text = Text(
                x + drop if upright else x,
                y if upright else y - drop,
                line,
                color=INK,
                fontsize=self.lettering.size,
                fontfamily=sorted(families, key=lambda name: PLACEHOLDERS in name),
                horizontalalignment=align,
                rotation=90 * upright,
                rotation_mode="anchor",
                parse_math=False,
                usetex=False,
            )
            self.add(text)
