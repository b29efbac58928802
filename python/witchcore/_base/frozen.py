"""Read-only values that the extension hands out."""

from typing import Any, NamedTuple, NoReturn, TypeVar

from witchcore._base.exports import pickled_from

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


@pickled_from("witchcore")
class Decision(NamedTuple):
    """The pending step: its kind, such as `"pay"`, and how many of it are due in a row."""

    kind: str
    remaining: int


@pickled_from("witchcore._stored")
class FrozenMap(dict[_Key, _Value]):
    """A dict that cannot be changed. Unlike a `mappingproxy`, it hashes and pickles."""

    __slots__ = ()

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("this mapping is read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenMap, (dict(self),)


def plain(value: object) -> Any:
    """Give `value` as dicts, lists and scalars, ready for JSON."""
    if as_dict := getattr(value, "_asdict", None):
        value = as_dict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value
