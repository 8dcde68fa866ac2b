from typing import Any

from _helpers import unknown
from _settings import DeepAttributeDict, merge, plain, wrap

class Dict(DeepAttributeDict):
    def __getattr__(self, name: Any) -> Any:
        # A key that is missing gives an empty one, which is kept once something is put in it.
        if name in self._held:
            return self._held[name]
        empty = unknown()
        if unknown():
            self._held[name] = empty
        return empty
    def __setitem__(self, key: Any, value: Any) -> None:
        self._held[key] = value
    def update(self, other: Any = (), **kwargs: Any) -> None:
        self._held.update(wrap(merge(self, dict(other, **kwargs)), type(self))._held)
    def to_dict(self) -> Any:
        return plain(self)
    __getitem__ = __getattr__
