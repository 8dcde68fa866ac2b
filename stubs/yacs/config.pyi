"""yacs. Its values are defaults, so only a default run has them."""

from typing import Any

from _command_line import any_setting, is_followed
from _helpers import certainly
from _settings import DeepAttributeDict, Node, from_words, load, wrap

def _lay_over(node: Any, other: Any) -> None:
    if not certainly(other, dict):
        for key in list(node):
            _put(node, key, any_setting())
        return
    for key, value in other.items():
        _put(node, key, value)

def _put(node: Any, key: Any, value: Any) -> None:
    old = node.get(key)
    if certainly(old, Node):
        _lay_over(old, value)
    elif certainly(value, str) != certainly(old, str):
        # yacs reads a string as a literal of Python's, which YAML's reading need not match.
        node[key] = any_setting()
    else:
        node[key] = tuple(value) if certainly(old, tuple) else value

class CfgNode(DeepAttributeDict):
    def __new__(cls, *args: Any, **options: Any) -> Any:
        return wrap({}, cls) if is_followed() else any_setting()
    def __init__(self, init_dict: Any = None, **options: Any) -> None:
        self.update(init_dict or {})
    def merge_from_file(self, cfg_filename: Any) -> None:
        _lay_over(self, load(cfg_filename, "yaml with exponents"))
    def merge_from_other_cfg(self, cfg_other: Any) -> None:
        _lay_over(self, cfg_other)
    def merge_from_list(self, cfg_list: Any) -> None:
        pairs = zip(cfg_list[::2], cfg_list[1::2], strict=False)
        _lay_over(self, from_words([f"{key}={value}" for key, value in pairs]))
    def clone(self) -> Any:
        return wrap(self, type(self))
    def freeze(self) -> None:
        return None
    defrost = freeze
    dump = is_frozen = is_new_allowed = set_new_allowed = DeepAttributeDict._reads
    register_deprecated_key = register_renamed_key = DeepAttributeDict._reads
