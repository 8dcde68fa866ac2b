"""Frozen dicts. Their class is private here, since what is annotated so is often a plain dict."""

from typing import Any

from _helpers import certainly
from _markers import native

@native("_flax.copy_of_dicts")
def unfreeze(x: Any) -> Any: ...

class _Frozen:
    _is_a = ("collections.abc.Mapping", "flax.core.FrozenDict", "flax.core.frozen_dict.FrozenDict")
    _static_fields = ()
    def __init__(self, _entries: Any) -> None: ...
    def __getitem__(self, key: Any) -> Any:
        entry = self._entries[key]
        return _Frozen(entry) if certainly(entry, dict) else entry
    def __contains__(self, key: Any) -> Any:
        return key in self._entries
    def __iter__(self) -> Any:
        return iter(self._entries)
    def __len__(self) -> Any:
        return len(self._entries)
    def __eq__(self, other: object) -> bool: ...
    def keys(self) -> Any:
        return self._entries.keys()
    def values(self) -> Any:
        return [self[key] for key in self._entries]
    def items(self) -> Any:
        return [(key, self[key]) for key in self._entries]
    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self._entries else default
    def pop(self, key: Any) -> Any:
        """Unlike a dict's, it changes nothing and gives the rest too."""
        return freeze(pop(self._entries, key)[0]), self[key]
    def unfreeze(self) -> Any:
        return unfreeze(self)

def freeze(xs: Any) -> Any:
    entries = unfreeze(xs)
    return _Frozen(entries) if certainly(entries, dict) else entries

def pop(x: Any, key: Any) -> Any:
    if certainly(x, _Frozen):
        return x.pop(key)
    rest = unfreeze(x)
    return rest, rest.pop(key)
