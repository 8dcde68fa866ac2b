"""What the libraries of nested settings share. The natives are in `libraries/settings`."""

from typing import Any

from _markers import native
from _python import Dict, _Holder

@native("trees.wrap")
def wrap(value: Any, maps: Any, lists: Any = None, parent: Any = None) -> Any: ...
@native("trees.plain")
def plain(value: Any, resolves: Any = False, node: Any = None) -> Any: ...
@native("trees.merge")
def merge(target: Any, other: Any) -> Any: ...
@native("trees.resolve")
def resolve(value: Any, node: Any) -> Any: ...
@native("trees.select")
def select(node: Any, path: str) -> Any: ...
@native("trees.become")
def become(node: Any, other: Any) -> None: ...
@native("trees.from_words")
def from_words(words: Any) -> Any: ...
@native("settings_files.load")
def load(path: Any, kind: str) -> Any: ...

class Node(_Holder):
    # One that the stub lacks leaves the contents unknown.
    _any_method_may_change = True

class AttributeDict(Dict, Node):
    """A dict whose keys are attributes too."""

    def __getattr__(self, name: Any) -> Any:
        if name not in self._held:
            raise AttributeError
        return self._held[name]
    def __setattr__(self, name: Any, value: Any) -> None:
        self[name] = value
    def __delattr__(self, name: Any) -> None:
        del self._held[name]
    def _reads(self, *args: Any, **options: Any) -> Any: ...
    copy = _reads

class DeepAttributeDict(AttributeDict):
    """So are those of the dicts that are put into it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.update(*[part for part in args if part is not None], **kwargs)
    def __setitem__(self, key: Any, value: Any) -> None:
        self._held[key] = value if isinstance(value, Node) else wrap(value, type(self))
    def update(self, other: Any = (), **kwargs: Any) -> None:
        self._held.update(wrap(dict(other, **kwargs), type(self))._held)
