"""What models return, and the decorators of their `forward`."""

from typing import Any

from _helpers import certainly, is_known, unknown
from transformers._natives import field_names

class ModelOutput:
    """A dataclass, and a mapping and a tuple of the fields that are not None."""

    _is_a = ("builtins.dict", "collections.OrderedDict")

    def __post_init__(self) -> None:
        return
    def items(self) -> Any:
        found = []
        for name in field_names(self):
            value = getattr(self, name)
            if not is_known(is_empty := value is None):
                return [*found, *unknown()]
            if not is_empty:
                found.append((name, value))
        return found
    def keys(self) -> Any:
        return [name for name, _ in self.items()]
    def to_tuple(self) -> Any:
        return tuple([value for _, value in self.items()])
    values = to_tuple
    def __getitem__(self, k: Any) -> Any:
        if not is_known(is_name := isinstance(k, str)):
            return unknown()
        return getattr(self, k) if is_name else self.to_tuple()[k]
    def __setitem__(self, key: Any, value: Any) -> None:
        setattr(self, key, value)
    def __getattr__(self, name: str) -> Any:
        if name in ("past_key_values", "cache_params"):
            return self.cache
        raise AttributeError
    def get(self, key: Any, default: Any = None) -> Any:
        value = getattr(self, key, None)
        return default if value is None else value
    def __contains__(self, key: Any) -> Any:
        return self.get(key) is not None
    def __iter__(self) -> Any:
        return iter(self.keys())
    def __len__(self) -> Any:
        return len(self.items())

def as_asked(model: Any, output: Any, return_dict: Any) -> Any:
    """Where `return_dict` is not known, the record stands for the tuple too."""
    if is_known(return_dict) and return_dict is None:
        return_dict = model.config.return_dict
    is_tuple = is_known(return_dict) and return_dict is False and certainly(output, ModelOutput)
    return output.to_tuple() if is_tuple else output

def can_return_tuple(func: Any) -> Any:
    def returning(self: Any, *args: Any, return_dict: Any = None, **kwargs: Any) -> Any:
        return as_asked(self, func(self, *args, **kwargs), return_dict)

    return returning

def merge_with_config_defaults(func: Any) -> Any:
    def merging(self: Any, *args: Any, **kwargs: Any) -> Any:
        config = vars(self.config)
        if "vision_feature_layer" in config:
            # The config decides which features of an image are used.
            return unknown()
        if len(args) < 2 and "use_cache" in config and kwargs.get("use_cache") is None:
            kwargs["use_cache"] = config["use_cache"]
        return func(self, *args, **kwargs)

    return merging
