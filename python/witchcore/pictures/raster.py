"""A picture as pixels, for videos. It needs the extra `render`."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from witchcore._base.extras import needs_extra
from witchcore.pictures.scene import Position, svg
from witchcore.rules.drawing.shapes import WOOD


def pixels(position: Position) -> NDArray[np.uint8]:
    """Give the picture as RGB, of shape `(height, width, 3)`. A game and its options fix the size."""
    drawing = svg(position)
    with needs_extra("render", "witchcore.pictures.pixels"):
        import matplotlib
        import resvg_py
        from PIL import Image

    # resvg leaves text out when it finds no font, and servers often have none. matplotlib brings its own.
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    png = resvg_py.svg_to_bytes(
        drawing,
        background=WOOD,
        skip_system_fonts=True,
        font_files=[str(fonts / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")],
    )
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
