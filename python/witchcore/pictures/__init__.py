"""A state or a view as a picture. `docs/pictures.md` shows them."""

from witchcore.pictures.raster import pixels
from witchcore.pictures.scene import cover, svg

__all__ = ["cover", "pixels", "svg"]
