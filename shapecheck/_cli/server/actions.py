"""The edits behind code actions."""

from __future__ import annotations

import ast
import io
import tokenize
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from lsprotocol import types as lsp

from shapecheck._cli.server.documents import Document, Text
from shapecheck._engine.source import syntax
from shapecheck._engine.source.spans import span_of
from shapecheck._findings import Finding, Span
from shapecheck._ignores import with_ignore

_ADVICE = "add: assert "
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BUILTINS = frozenset(("min", "max"))


class Fix(NamedTuple):
    title: str
    text: Text
    edit: lsp.TextEdit


def ignoring(document: Document, lines: range, code: str) -> Fix | None:
    """Silence `code` by a comment on one of `lines`, if one can have a comment."""
    comments: dict[int, tokenize.TokenInfo] = {}
    ends = []
    for token in tokenize.generate_tokens(io.StringIO(document.source).readline):
        line = token.start[0]
        if line >= lines.stop:
            break
        if token.type == tokenize.COMMENT:
            comments[line] = token
        # A line that ends in a backslash, or inside a string, has no such token.
        elif token.type in (tokenize.NEWLINE, tokenize.NL) and line in lines:
            ends.append(line)
    if not ends:
        return None
    line = ends[0]
    written, comment = document.lines[line - 1], comments.get(line)
    start = comment.start[1] if comment else len(written.rstrip())
    new = with_ignore(comment.string, code) if comment else f"  {with_ignore('', code)}"
    place = document.location(Span(line, start, line, len(written))).range
    return Fix(f"Ignore {code} on this line", document.written(line)[0], lsp.TextEdit(place, new))


def proving(document: Document, tree: ast.Module, finding: Finding) -> Iterator[Fix]:
    """Put the assert that a note advises before the finding's statement, if it can run there."""
    for claim in [note.partition(_ADVICE)[2] for note in finding.notes if _ADVICE in note]:
        every = _statements(tree)
        around = [s for s in every if span_of(s)[:2] <= finding.span[:2] < span_of(s)[2:]]
        if not around or not _can_precede(document, around[-1]):
            continue
        statement = around[-1]
        scope = next((s for s in reversed(around[:-1]) if isinstance(s, _FUNCTIONS)), tree)
        if _is_defined(claim, scope, statement):
            text, index, written = document.written(statement.lineno)
            indent = written.removesuffix(written.lstrip())
            start = lsp.Position(index, 0)
            edit = lsp.TextEdit(
                lsp.Range(start, start), f"{indent}assert {claim}{document.newline}"
            )
            yield Fix(f"Add `assert {claim}`", text, edit)


def function_at(tree: ast.Module, line: int) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    """The function whose signature is on `line`."""
    functions = [s for s in _statements(tree) if isinstance(s, _FUNCTIONS)]
    return next(
        (f for f in functions if f.lineno == line or f.lineno < line < f.body[0].lineno), None
    )


def edits_to(document: Document, source: str) -> list[lsp.TextEdit]:
    """Edits of whole lines that turn a file into `source`, and leave the cursor where it is."""
    old, new = document.lines, source.lstrip("\ufeff").split("\n")
    edits = []
    for kind, first, last, start, stop in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind == "equal":
            continue
        text = "".join(line + document.newline for line in new[start:stop])
        ends = [document.position(line + 1, 0) for line in (first, last)]
        if last == len(old):
            # The last line has no end of its own.
            ends[1], text = (
                document.position(last, len(old[-1])),
                text.removesuffix(document.newline),
            )
            if first == last:
                ends[0], text = ends[1], document.newline + text
        edits.append(lsp.TextEdit(lsp.Range(*ends), text))
    return edits


def _statements(tree: ast.Module) -> list[ast.stmt]:
    return [s for top in tree.body for s in syntax.statements_in(top, into_definitions=True)]


def _can_precede(document: Document, statement: ast.stmt) -> bool:
    """Whether it has its line to itself, and is not the `elif` of another."""
    line = document.lines[statement.lineno - 1]
    is_first = not line.encode()[: statement.col_offset].strip()
    is_as_written = document.written(statement.lineno)[2].strip() == line.strip()
    return is_first and is_as_written and line.split()[0].partition("(")[0] != "elif"


def _is_defined(claim: str, scope: ast.AST, statement: ast.stmt) -> bool:
    """Whether each name in `claim` is a variable before `statement`, and means the same in it."""
    try:
        used = set(syntax.names_in(ast.parse(claim, mode="eval").body)) - _BUILTINS
    except SyntaxError:
        return False

    def bound_in(root: ast.AST, before: tuple[int, ...]) -> set[str]:
        nodes = [n for n in syntax.walk(root) if isinstance(n, (ast.Name, ast.arg))]
        early = [node for node in nodes if span_of(node) < before]
        names = [n.id for n in early if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
        return {*names, *[node.arg for node in early if isinstance(node, ast.arg)]}

    span = span_of(statement)
    inner = [n for n in syntax.walk(statement) if isinstance(n, (ast.comprehension, ast.Lambda))]
    shadowed = {name for node in inner for name in bound_in(node, span[2:])}
    return used <= bound_in(scope, span[:2]) - shadowed
