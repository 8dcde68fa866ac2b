"""Keeps a file as clean for pyflakes and ruff as it was.

They take each string in an annotation for a type, so a quoted size is an undefined name or bad
syntax to them. And the import of a plain `Tensor` may have lost its last use, but is kept, since
another module may take the name from here.
"""

from __future__ import annotations

import ast
import builtins
import io
import tokenize
from collections.abc import Collection, Iterator

from shapecheck._annotations.arithmetic import try_parse
from shapecheck._engine.source import syntax
from shapecheck._engine.source.files import File
from shapecheck._tools.annotate.outline import imported

_NOQA = "# noqa"


def with_noqa(old: bytes, new: bytes) -> bytes:
    """`new`, with a `# noqa` on each line that has a kind of complaint which `old` was free of."""
    if new == old:
        return new
    before, after = File("", old), File("", new)
    written = before.text.split("\n")
    # A project that lives with a code has it switched off, or does not lint.
    tolerated = {code for line, code in _in_strings(before.tree) if _NOQA not in written[line - 1]}
    codes: dict[int, set[str]] = {}
    for line, code in [*_in_strings(after.tree), *_unused_imports(before.tree, after.tree)]:
        codes.setdefault(line, set()).update({code} - tolerated)
    lines, comment = new.splitlines(keepends=True), ""
    encoding = tokenize.detect_encoding(io.BytesIO(new).readline)[0].removesuffix("-sig")
    # A line that ends in a backslash, or inside a string, has no token for its end.
    for kind, text, (line, _), _, _ in tokenize.generate_tokens(io.StringIO(after.text).readline):
        if kind in (tokenize.NL, tokenize.NEWLINE) and codes.get(line):
            content = lines[line - 1].rstrip(b"\r\n")
            marked = _marked(content.decode(encoding), comment, codes[line]).encode(encoding)
            lines[line - 1] = marked + lines[line - 1][len(content) :]
        comment = text if kind == tokenize.COMMENT else ""
    return b"".join(lines)


def _marked(line: str, comment: str, codes: Collection[str]) -> str:
    missing = ", ".join(sorted(code for code in codes if code not in comment))
    if _NOQA not in comment:
        return f"{line.rstrip()}  {_NOQA}: {missing}"
    start, listing, rest = comment.partition(f"{_NOQA}:")
    if not (listing and missing):
        return line
    return f"{line.removesuffix(comment)}{start}{listing} {missing}, {rest.lstrip()}"


def _in_strings(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """The line and the code of each complaint about a string in a signature."""
    defined = {*dir(builtins), *[name for top in tree.body for name in syntax.bound_names(top)]}
    for node in syntax.walk(tree):
        note = node.annotation if isinstance(node, ast.arg) else getattr(node, "returns", None)
        for string in _strings(note) if note else ():
            yield from ((string.lineno, code) for code in _complaints(string, defined))


def _strings(node: ast.AST) -> Iterator[ast.Constant]:
    """Those that stand where a type would."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    elif isinstance(node, ast.Subscript) and syntax.last_name(node.value) == "Annotated":
        yield from _strings(getattr(node.slice, "elts", [node.slice])[0])
    elif syntax.last_name(getattr(node, "value", None)) != "Literal":
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _complaints(string: ast.Constant, defined: Collection[str]) -> Iterator[str]:
    tree = try_parse(str(string.value))
    if tree is None:
        yield "F722"
        return
    if any(isinstance(node, ast.Name) and node.id not in defined for node in ast.walk(tree)):
        yield "F821"
    for inner in _strings(tree):
        yield from _complaints(inner, defined)


def _unused_imports(before: ast.Module, after: ast.Module) -> Iterator[tuple[int, str]]:
    lost = _names_used(before) - _names_used(after)
    for node in syntax.walk(after):
        if isinstance(node, ast.Import | ast.ImportFrom):
            pairs = zip(node.names, imported(node), strict=True)
            yield from ((alias.lineno, "F401") for alias, (name, _) in pairs if name in lost)


def _names_used(tree: ast.Module) -> set[str]:
    return {node.id for node in syntax.walk(tree) if isinstance(node, ast.Name)}
