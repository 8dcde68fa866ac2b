"""Reads back what `shapecheck annotate` wrote."""

import ast
import re


def signatures(text):
    """That of each function, on one line however it is wrapped."""
    lines, found = text.splitlines(), []
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    for node in sorted(functions, key=lambda node: node.lineno):
        written = lines[node.lineno - 1 : node.body[0].lineno - 1]
        header = " ".join(line.partition("# noqa")[0].strip() for line in written)
        header = re.sub(r",? (?=[)\]])|(?<=[(\[]) ", "", header)
        found.append(header.removeprefix("def ").rpartition(":")[0])
    return found
