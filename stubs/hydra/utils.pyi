from functools import partial
from typing import Any

from _helpers import certainly, is_known, unknown
from _markers import native
from _settings import merge, plain
from omegaconf import Container, DictConfig, OmegaConf

@native("hydra_configs.locate")
def get_object(path: Any) -> Any: ...
@native("hydra_configs.has_target")
def _has_target(value: Any) -> bool:
    """Whether there may be something to build in a value."""

get_class = get_method = get_static_method = get_object

def instantiate(config: Any, *args: Any, **kwargs: Any) -> Any:
    if config is None or not certainly(config, (dict, list, Container)):
        return None if config is None else unknown()
    data = plain(config, True)
    if certainly(data, dict):
        for key, value in kwargs.items():
            is_tree = certainly(value, (dict, DictConfig)) and certainly(data.get(key), dict)
            data[key] = merge(data[key], plain(value, True)) if is_tree else value
    return _build(data, args, "none")

call = instantiate

def _build(data: Any, args: Any, convert: Any) -> Any:
    if not _has_target(data):
        return _converted(data, convert)
    if certainly(data, list):
        return _converted([_build(item, (), convert) for item in data], convert)
    if not is_known("_target_" in data):
        return unknown()
    convert = data.pop("_convert_", convert)
    is_recursive, is_partial = data.pop("_recursive_", True), data.pop("_partial_", False)
    target, own = data.pop("_target_", None), data.pop("_args_", ())
    given = {}
    for key, value in data.items():
        given[key] = _build(value, (), convert) if is_recursive else _converted(value, convert)
    if target is None:
        return _converted(given, convert)
    target = get_object(target) if certainly(target, str) else target
    args = args or [_build(item, (), convert) for item in own]
    return partial(target, *args, **given) if is_partial else target(*args, **given)

def _converted(value: Any, convert: Any) -> Any:
    is_tree = certainly(value, (dict, list)) and convert == "none"
    return OmegaConf.create(value) if is_tree else value
