"""The kinds of option that a game can declare."""

from witchcore._kit.specs.options import Choice, Flag, Integer, Needs, Option

__all__ = ["Choice", "Flag", "Integer", "Needs", "Option"]
