"""Rendering as Gymnasium, PettingZoo and Stable-Baselines3 define it."""

import importlib.util
import warnings
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from witchcore import View
from witchcore.adapters._arguments import require_choice

RenderMode: TypeAlias = Literal["ansi", "human", "rgb_array"]
Frame: TypeAlias = str | NDArray[np.uint8] | None

_RENDER_EXTRA = ("resvg_py", "matplotlib", "PIL")


def metadata() -> dict[str, Any]:
    """Give the entries of an environment's `metadata` that describe its rendering."""
    # The libraries' checks try every mode that is listed, so pixels are listed only where they can be drawn.
    pixels = ["rgb_array"] if all(map(importlib.util.find_spec, _RENDER_EXTRA)) else []
    return {"render_modes": ["ansi", "human", *pixels], "render_fps": 1}


def checked(mode: RenderMode | None) -> RenderMode | None:
    """Give `mode` back if it is a render mode or `None`."""
    require_choice("render_mode", mode, (*get_args(RenderMode), None))
    return mode


def render(view: View[Any], mode: str | None) -> Frame:
    """Give text in the mode `"ansi"` and pixels in `"rgb_array"`, or print the text in `"human"`."""
    if mode == "ansi":
        return str(view)
    if mode == "rgb_array":
        from witchcore import pictures

        return pictures.pixels(view)
    if mode == "human":
        print(view, end="\n\n")
    else:
        warnings.warn("render() does nothing, because the environment has no render_mode", stacklevel=3)
    return None
