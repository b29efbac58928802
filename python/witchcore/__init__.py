"""Four card games on a fast Rust core: playouts, bots, search and batches for learning.

`__init__.pyi` lists the names. Each loads its layer when it is first used.
"""

from witchcore import _core, _stored  # noqa: F401
from witchcore._base.exports import export_lazily

__version__ = _core.VERSION

export_lazily(globals())
