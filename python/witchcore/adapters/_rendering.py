"""Rendering as Gymnasium and PettingZoo define it."""

import warnings
from typing import Literal, TypeAlias

from witchcore.adapters._arguments import require_choice

RenderMode: TypeAlias = Literal["ansi", "human"]

RENDER_MODES = ("ansi", "human")


def checked(mode: RenderMode | None) -> RenderMode | None:
    """Give `mode` back if it is a render mode or `None`."""
    require_choice("render_mode", mode, (*RENDER_MODES, None))
    return mode


def render(subject: object, mode: str | None) -> str | None:
    """Give the text of a state or view in the mode `"ansi"`, and print it in the mode `"human"`."""
    if mode == "ansi":
        return str(subject)
    if mode == "human":
        print(subject, end="\n\n")
    else:
        warnings.warn("render() does nothing, because the environment has no render_mode", stacklevel=3)
    return None
