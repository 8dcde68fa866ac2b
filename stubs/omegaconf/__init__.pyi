"""OmegaConf. A value from a resolver, as in `${oc.env:HOME}`, is unknown."""

import sys
from contextlib import nullcontext
from typing import Any

from _helpers import certainly, surely, unknown
from _settings import Node, become, from_words, load, merge, plain, resolve, select, wrap

MISSING = "???"

def _wrap(value: Any, parent: Any = None) -> Any:
    return wrap(value, DictConfig, ListConfig, parent)

class Container(Node):
    # Code that is given one section and is not followed leaves the rest as it is.
    _owner_link = "_parent"

    def __new__(cls, content: Any = None, *args: Any, **options: Any) -> Any:
        return _wrap(content)
    def __init__(self, *args: Any, **options: Any) -> None:
        return None
    def __getitem__(self, key: Any) -> Any:
        return resolve(self._held[key], self)
    def __setitem__(self, key: Any, value: Any) -> None:
        self._held[key] = _wrap(value, self)
    def pop(self, *args: Any) -> Any:
        return resolve(self._held.pop(*args), self)
    def copy(self) -> Any:
        return _wrap(self, self._parent)
    def __deepcopy__(self, memo: object = None) -> Any:
        """The copy of a section still refers to the tree around the original."""
        return self.copy()
    def _become(self, content: Any) -> None:
        become(self, _wrap(content, self._parent))
    def _changes(self, *args: Any, **options: Any) -> Any:
        self._become(unknown())
        return unknown()
    def _internals(self) -> Any:
        """Whatever is private to OmegaConf, through which any part of the tree may be changed."""
        if self._parent is not None:
            self._parent._internals()
        return self._changes()
    __dict__ = property(_internals)
    def __getattr__(self, name: Any) -> Any:
        # Hydra's keys, such as `_target_`, end as they start.
        if surely(name.startswith("_") and not name.endswith("_")):
            return self._internals()
        raise AttributeError
    def _reads(self, *args: Any, **options: Any) -> Any: ...
    is_empty = pretty = _get_flag = _set_flag = _is_missing = _is_none = _reads

class DictConfig(Container):
    _is_a = ("collections.abc.MutableMapping",)

    def __getattr__(self, name: Any) -> Any:
        return self[name] if name in self._held else Container.__getattr__(self, name)
    def __setattr__(self, name: Any, value: Any) -> None:
        self[name] = value
    def __delattr__(self, name: Any) -> None:
        del self._held[name]
    def __contains__(self, key: Any) -> Any:
        return key in self._held and not surely(self._held[key] == MISSING)
    def get(self, key: Any, default_value: Any = None) -> Any:
        return resolve(self._held.get(key, default_value), self)
    def keys(self) -> Any:
        return self._held.keys()
    def values(self) -> Any:
        return [self[key] for key in self._held]
    def items(self) -> Any:
        return [(key, self[key]) for key in self._held]
    def update(self, other: Any = (), **kwargs: Any) -> None:
        for key, value in dict(other, **kwargs).items():
            self[key] = value
    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self._held:
            self[key] = default
        return self[key]
    def merge_with(self, *others: Any) -> None:
        self._become(OmegaConf.merge(self, *others))
    def merge_with_dotlist(self, dotlist: Any) -> None:
        self.merge_with(from_words(dotlist))
    def merge_with_cli(self) -> None:
        self.merge_with(OmegaConf.from_cli())
    popitem = __ior__ = Container._changes
    items_ex = Container._reads

class ListConfig(Container):
    _is_a = ("collections.abc.MutableSequence",)

    def __getitem__(self, key: Any) -> Any:
        return list(self)[key]
    def __iter__(self) -> Any:
        return iter([resolve(item, self) for item in self._held])
    def __add__(self, other: Any) -> Any:
        return _wrap([*self, *other])
    def __radd__(self, other: Any) -> Any:
        return _wrap([*other, *self])
    def append(self, item: Any) -> None:
        self._held.append(_wrap(item, self))
    def __iadd__(self, other: Any) -> Any:
        self._become([*self._held, *other])
        return self
    extend = insert = remove = reverse = sort = Container._changes
    merge_with = merge_with_dotlist = merge_with_cli = Container._changes
    count = index = Container._reads

class OmegaConf:
    @staticmethod
    def create(obj: Any = None, **options: Any) -> Any:
        return unknown() if certainly(obj, str) else _wrap({} if obj is None else obj)
    @staticmethod
    def load(file_: Any) -> Any:
        return _wrap(load(file_, "yaml with exponents"))
    @staticmethod
    def from_dotlist(dotlist: Any) -> Any:
        return _wrap(from_words(dotlist))
    @staticmethod
    def from_cli(args_list: Any = None) -> Any:
        return _wrap(from_words(sys.argv[1:] if args_list is None else args_list))
    @staticmethod
    def merge(*configs: Any, **options: Any) -> Any:
        merged = {}
        for config in configs:
            merged = merge(merged, _wrap(config))
        return unknown() if options else _wrap(merged)
    @staticmethod
    def unsafe_merge(first: Any, *others: Any, **options: Any) -> Any:
        target = first if certainly(first, Container) else _wrap(first)
        target._become(OmegaConf.merge(target, *others, **options))
        return target
    @staticmethod
    def select(cfg: Any, key: Any, **options: Any) -> Any:
        return select(cfg, "." + key) if surely(not key.startswith(".")) else unknown()
    @staticmethod
    def update(cfg: Any, key: Any, value: Any = None, **options: Any) -> None:
        for part in reversed(key.replace("[", ".").replace("]", "").split(".")):
            value = {part: value}
        cfg.merge_with(value if options.get("merge", True) else unknown())
    @staticmethod
    def to_container(cfg: Any, *, resolve: Any = False, **options: Any) -> Any:
        return plain(cfg, resolve)
    @staticmethod
    def _reads(*args: Any, **options: Any) -> Any:
        return unknown()
    @staticmethod
    def resolve(cfg: Any) -> None:
        cfg._become(plain(cfg, True))
    structured = create
    to_yaml = to_object = save = set_struct = set_readonly = is_missing = _reads

def open_dict(config: Any) -> Any:
    return nullcontext(config)

read_write = open_dict
