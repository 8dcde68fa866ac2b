"""The corpus programs, and the ways to change one size, axis or argument in them."""

import ast
import random
from pathlib import Path
from typing import NamedTuple

CORPUS = Path(__file__).parents[1] / "corpus"

# Numbers in these calls never reach a shape, so changing them would waste the sample.
_IDLE_CALLS = {"manual_seed", "default_rng", "seed", "Random"}
_FLAGS = {"keepdim", "keepdims", "batch_first", "bidirectional", "full_matrices", "drop_last"}
_TWINS = [
    ("cat", "stack"),
    ("concatenate", "stack"),
    ("hstack", "vstack"),
    ("squeeze", "unsqueeze"),
    ("float", "long"),
]
_TWIN = dict(_TWINS) | {second: first for first, second in _TWINS}
_DROPPABLE = {"transpose", "permute", "unsqueeze", "squeeze", "flatten", "t", "float", "long"}
_MODULES = {"torch", "np", "F"}


class Program(NamedTuple):
    """A script or a package; `files` maps relative paths to text, and `main.py` is the entry."""

    name: str
    files: dict[str, str]


class Mutant(NamedTuple):
    program: Program
    change: str


def programs():
    for path in sorted(CORPUS.iterdir()):
        if path.suffix == ".py":
            yield Program(path.stem, {"main.py": path.read_text("utf-8")})
        elif (path / "main.py").exists():
            files = sorted(path.rglob("*.py"))
            texts = {file.relative_to(path).as_posix(): file.read_text("utf-8") for file in files}
            yield Program(path.name, texts)


def sample(program, seed, count):
    """Up to `count` mutants. A larger count extends the same sample."""
    edits = [
        (name, node, text)
        for name, source in program.files.items()
        for node, text in _edits(ast.parse(source))
    ]
    random.Random(f"{seed} {program.name}").shuffle(edits)
    return [_apply(program, *edit) for edit in edits[:count]]


def _apply(program, name, node, text):
    lines = program.files[name].encode().splitlines(keepends=True)
    before = lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :]
    changed = before + text.encode() + after
    lines[node.lineno - 1 : node.end_lineno] = [changed]
    change = f"{name}:{node.lineno}: {ast.unparse(node)} -> {text} in `{changed.decode().strip()}`"
    files = program.files | {name: b"".join(lines).decode()}
    return Mutant(Program(program.name, files), change)


def _edits(node):
    """Pairs of a node and the text that may replace it."""
    match node:
        case ast.Call(func=ast.Attribute(attr=name)) if name in _IDLE_CALLS:
            return
        case ast.JoinedStr():
            return
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value))):
            yield node, str(-value - 1)
            return
        case ast.Constant(value=value) if type(value) is int:
            yield node, str(value + 1)
            if value > 0:
                yield node, str(value - 1 if value < 4 else value * 2)
        case ast.keyword(arg=name, value=ast.Constant(value=bool(value))) if name in _FLAGS:
            yield node.value, str(not value)
        case ast.Attribute(attr="T"):
            yield node, f"({ast.unparse(node.value)})"
        case ast.BinOp(op=ast.MatMult()):
            yield node, f"({ast.unparse(node.right)}) @ ({ast.unparse(node.left)})"
        case ast.Call():
            yield from _call_edits(node)
    for child in ast.iter_child_nodes(node):
        yield from _edits(child)


def _call_edits(call):
    match call.args:
        case [first, second, *rest] if _can_swap(first, second):
            yield call, ast.unparse(ast.Call(call.func, [second, first, *rest], call.keywords))
    if isinstance(call.func, ast.Attribute):
        owner, name = ast.unparse(call.func.value), call.func.attr
        if name in _TWIN:
            yield call.func, f"({owner}).{_TWIN[name]}"
        if name in _DROPPABLE and owner not in _MODULES:
            yield call, f"({owner})"


def _can_swap(first, second):
    plain = (ast.Name, ast.Attribute, ast.Constant)
    both_plain = isinstance(first, plain) and isinstance(second, plain)
    return both_plain and ast.unparse(first) != ast.unparse(second)
