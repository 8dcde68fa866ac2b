"""What messages call an operator, a layer, or the syntax behind a special method."""

from __future__ import annotations

from functools import cache

from shapecheck._engine.state.values import Class, Instance, Value

_SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^", "lshift": "<<"},
    **{"rshift": ">>", "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    **{"neg": "-", "pos": "+", "invert": "~"},
}


_SYNTAX = {"getitem": "Indexing", "setitem": "Assignment", "bool": "The truth value"}


def label_of(name: str, owner: Value) -> str:
    if isinstance(owner, (Instance, Class)):
        cls = owner if isinstance(owner, Class) else owner.cls
        public = next((base.name for base in cls.mro if base.is_stub), cls.name)
        public = owner.name if public.startswith("_") else public
        is_whole = name == cls.layer_method or name.startswith("_" if cls.layer_method else "__")
        if owner.name.startswith("_") and not is_whole:
            # An object that a stub keeps to itself, as for a module's random functions.
            return name
        return public if is_whole else f"{public}.{name}"
    return _plain_label(name)


@cache
def _plain_label(name: str) -> str:
    if not name.startswith("__"):
        return name
    word = name.strip("_")
    if word in _SYMBOLS or word[1:] in _SYMBOLS:
        suffix = "=" if word not in _SYMBOLS and word[0] == "i" else ""
        return f'Operator "{_SYMBOLS.get(word) or _SYMBOLS[word[1:]]}{suffix}"'
    return _SYNTAX.get(word, f"{word}()")
