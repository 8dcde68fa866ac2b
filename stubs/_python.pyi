"""The standard library's containers that are not plain lists and dicts, and bases for users' own.

Each keeps its contents in `_held`. `_is_a` names the classes that it stands for.
"""

from typing import Any

from _markers import complete, native

def _anything() -> Any: ...

@complete
class SimpleNamespace:
    _is_a = ("types.SimpleNamespace", "argparse.Namespace")

class _Holder:
    def __getitem__(self, key: Any) -> Any:
        return self._held[key]
    def __setitem__(self, key: Any, value: Any) -> None:
        self._held[key] = value
    def __delitem__(self, key: Any) -> None:
        del self._held[key]
    def __contains__(self, key: Any) -> Any:
        return key in self._held
    def __len__(self) -> Any:
        return len(self._held)
    def __iter__(self) -> Any:
        return iter(self._held)
    def __eq__(self, other: Any) -> Any:
        return bool(_anything())
    def pop(self, *args: Any) -> Any:
        return self._held.pop(*args)
    def clear(self) -> None:
        self._held.clear()
    def _changes(self, *args: Any, **kwargs: Any) -> Any:
        object.__setattr__(self, "_held", _anything())
        return _anything()

class Dict(_Holder):
    _is_a = ("builtins.dict", "collections.OrderedDict")

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        object.__setattr__(self, "_held", {})
        return self
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._held.update(*args, **kwargs)
    def __getitem__(self, key: Any) -> Any:
        if hasattr(type(self), "__missing__") and key not in self._held:
            return self.__missing__(key)
        return self._held[key]
    def update(self, *args: Any, **kwargs: Any) -> None:
        self._held.update(*args, **kwargs)
    def get(self, key: Any, default: Any = None) -> Any:
        return self._held.get(key, default)
    def setdefault(self, key: Any, default: Any = None) -> Any:
        return self._held.setdefault(key, default)
    def keys(self) -> Any:
        return self._held.keys()
    def values(self) -> Any:
        return self._held.values()
    def items(self) -> Any:
        return self._held.items()
    popitem = move_to_end = __ior__ = _Holder._changes

class defaultdict(Dict):
    _is_a = ("builtins.dict", "collections.defaultdict")

    def __init__(self, default_factory: Any = None, *args: Any, **kwargs: Any) -> None:
        self.default_factory = default_factory
        self._held.update(*args, **kwargs)
    def __getitem__(self, key: Any) -> Any:
        if key not in self._held:
            self._held[key] = self.default_factory()
        return self._held[key]

class List(_Holder):
    _is_a = ("builtins.list",)

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        object.__setattr__(self, "_held", [])
        return self
    def __init__(self, iterable: Any = ()) -> None:
        self._held.extend(iterable)
    def append(self, item: Any) -> None:
        self._held.append(item)
    def extend(self, items: Any) -> None:
        self._held.extend(items)
    insert = remove = sort = reverse = __iadd__ = __imul__ = _Holder._changes

class deque(List):
    _is_a = ("collections.deque",)

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        self.maxlen = maxlen
        self.extend(iterable)
    def append(self, item: Any) -> None:
        self.extend([item])
    def extend(self, items: Any) -> None:
        self._held.extend(items)
        if self.maxlen is not None and len(self._held) > self.maxlen:
            self._held = self._held[len(self._held) - self.maxlen :]
    def appendleft(self, item: Any) -> None:
        self._held.insert(0, item)
        if self.maxlen is not None and len(self._held) > self.maxlen:
            self._held.pop()
    def popleft(self) -> Any:
        return self._held.pop(0)
    rotate = extendleft = _Holder._changes

class Passing:
    """Stands for a progress bar, or anything else that passes on the items that it is given."""

    def __init__(self, iterable: Any) -> None:
        self._held = iterable
    def __iter__(self) -> Any:
        return iter(self._held)
    def __enter__(self) -> Any:
        return self

@native("settings_files.text")
def _text_in(path: Any) -> Any: ...

class OpenFile:
    _has_moved = False

    def __init__(self, name: Any) -> None: ...
    def __enter__(self) -> Any:
        return self
    def __exit__(self, *failure: Any) -> None:
        return None
    def read(self, *size: Any) -> Any:
        return self._moves() if size or self._has_moved else _text_in(self.name)
    def _moves(self, *args: Any) -> Any:
        self._has_moved = True
        return _anything()
    readline = readlines = seek = __iter__ = __next__ = _moves
