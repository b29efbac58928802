"""What the command, the server, the adapters and training use beside the games, for yours to use too.

`tools.pyi` lists them, and `docs/applications.md` says what each does.
"""

from witchcore._base.exports import export_lazily

export_lazily(globals())
