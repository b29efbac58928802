"""Bots. A bot is any callable from a `View` to the id or name of an action. `__init__.pyi` lists ours."""

from witchcore._base.exports import export_lazily

export_lazily(globals())
