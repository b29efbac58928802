"""The one way up: what a lower layer or the extension calls in a higher one, such as `state.svg()`.

`hooks.pyi` lists them. Each is imported when it is first used, so no layer is loaded before it is needed.
"""

from witchcore._base.exports import export_lazily

export_lazily(globals())
