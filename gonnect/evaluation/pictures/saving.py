"""A figure as a file, or as pixels."""

import io
import re
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from gonnect.outputs import Kind, head, write_output

# How each format starts. matplotlib's others need LaTeX, or cannot be told from any other file.
_STARTS = {
    ".png": rb"\x89PNG",
    ".svg": rb"(?s).*<svg",
    ".pdf": rb"%PDF",
    ".svgz": rb"\x1f\x8b",
    ".webp": rb"(?s)RIFF....WEBP",
    **dict.fromkeys((".eps", ".ps"), rb"%!PS"),
    **dict.fromkeys((".jpg", ".jpeg"), rb"\xff\xd8"),
    **dict.fromkeys((".tif", ".tiff"), rb"II\*\x00|MM\x00\*"),
}


def _is_picture(path: Path) -> bool:
    start = _STARTS.get(path.suffix.lower())
    return bool(start and re.match(start, head(path)))


PLOT = Kind("a picture", tuple(_STARTS), _is_picture, needs_suffix=True)


def save_figure(figure: Figure, path: Path) -> None:
    """In the format that the name ends in."""
    picture = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}):  # Many journals refuse the default, Type 3.
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")
    write_output(path, PLOT, picture.getvalue())


def as_pixels(figure: Figure) -> np.ndarray:
    """uint8 (height, width, 3)."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3]
