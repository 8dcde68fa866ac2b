"""Runs a program for real and through the checker, and holds one against the other."""

import ast
import re
import warnings
from textwrap import dedent

from marks import HEADER, shared_session

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Unit

_TENSOR = re.compile(r"(Tensor|Array)\[(\w+)(?:, (.*))?\]")


def agrees(body, path="case.py"):
    """Each `reveal_type` of a tensor or an array must show its real library, dtype and shape.

    With `# R: type` it must show just that, which may say less than the run but nothing else.
    A statement of the top level fails for real if, and only if, it has a mark `# E: code`, and the
    checker must report those marks and nothing more. The program goes on after a failure.
    """
    source = HEADER + dedent(body)
    lines = source.splitlines()
    real, failed = _run(source, str(path))
    report = shared_session().check(Unit(str(path), "case", text=source))
    errors = [found for found in report.findings if CODES[found.code].is_mistake]
    marks = {(n, m[1]) for n, line in enumerate(lines, 1) if (m := re.search(r"# E: (\S+)", line))}
    assert {(e.span.line, e.code) for e in errors} == marks, [
        (e.span.line, e.message) for e in errors
    ]
    for statement in ast.parse(source).body:
        is_marked = any(statement.lineno <= line <= statement.end_lineno for line, _ in marks)
        assert (statement.lineno in failed) == is_marked, (
            f"{lines[statement.lineno - 1]}: {failed.get(statement.lineno, 'runs')!r}"
        )
    shown = {reveal.span.line: reveal.text for reveal in report.reveals}
    for line, value in real:
        text, stated = shown.get(line), lines[line - 1].partition("# R: ")[2]
        assert text == (stated or value), f"{lines[line - 1].strip()}: {text}, really {value}"
        assert _admits(text, value), f"{lines[line - 1].strip()}: {text}, really {value}"
    return errors


def _run(source, path):
    real, failed = [], {}

    class Reveals(ast.NodeTransformer):
        def visit_Call(self, node):
            self.generic_visit(node)
            if getattr(node.func, "id", "") == "reveal_type":
                line = ast.Constant(node.args[0].lineno)
                node.func.id, node.args = "_reveal", [line, *node.args]
            return node

    def reveal(line, value):
        real.append((line, _describe(value)))
        return value

    scope = {"__name__": "__main__", "__file__": path, "_reveal": reveal}
    for statement in ast.fix_missing_locations(Reveals().visit(ast.parse(source))).body:
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(compile(ast.Module([statement], []), path, "exec"), scope)
        except Exception as error:
            failed[statement.lineno] = error
    return real, failed


def _describe(value):
    library, _, dtype = str(getattr(value, "dtype", "")).rpartition(".")
    if not dtype:
        return "something else"
    sizes = ", ".join([dtype, *map(str, value.shape)])
    return f"{'Tensor' if library == 'torch' else 'Array'}[{sizes}]"


def _admits(text, real):
    claimed, actual = _TENSOR.fullmatch(text), _TENSOR.fullmatch(real)
    if not (claimed and actual):
        return not claimed
    dims, sizes = ((match[3] or "").split(", ") for match in (claimed, actual))
    if "..." in dims:
        at = dims.index("...")
        dims[at : at + 1] = ["Any"] * (len(sizes) - len(dims) + 1)
    return (
        claimed[1] == actual[1]
        and (claimed[2] == actual[2] or claimed[2][0].isupper())
        and len(dims) == len(sizes)
        and all(dim == size or not dim.isdigit() for dim, size in zip(dims, sizes, strict=True))
    )
