"""Seeded calls of JAX or MLX, each judged by the real library.

A template is as in `templates`. Its operands are `x` and what its holes draw.
"""

import ast
import random
import re
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from templates import Draw

from shapecheck._engine.driver.session import Session, Unit

_ARRAY = re.compile(r"Array\[([^\[\]]*)\]")
_QUIET = ("unproven", "data-dependent", "unknown", "broadcast", "scramble")


class Backend(NamedTuple):
    imports: str
    # What the imports call the module of functions and dtypes, and the class of arrays.
    module: str
    array_class: str
    dtypes: tuple[str, ...]
    # Gives the result of a function without arguments, as cheaply as the library can.
    evaluate: Callable
    # Part of the message about a mistake that the library itself passes over in silence.
    silent_mistake: str = ""
    # Statements for the checker alone, which say how `evaluate` sets the library up.
    settings: str = ""

    def source(self, operand):
        return f"{self.module}.ones({operand.shape}, dtype={self.module}.{operand.dtype})"

    def annotation(self, operand):
        """Each size above 1 gets the name `N<size>`, so equal sizes share a name."""
        dims = "".join(f'"N{size}", ' if size > 1 else f"{size}, " for size in operand.shape)
        return f"Annotated[{self.array_class}, Shape({dims}dtype={self.module}.{operand.dtype})]"


class Operand(NamedTuple):
    shape: tuple
    dtype: str


class Verdict(NamedTuple):
    # "exact", "vague", "wrong" or "false alarm"; for a call that raises, "caught" or "missed".
    kind: str
    detail: str


@cache
def _session():
    return Session()


@cache
def _scope(imports):
    exec(imports, scope := {})
    return scope


def calls(backend, templates, seed, count):
    for template in templates:
        rng = random.Random(f"{seed} {template}")
        for _ in range(count):
            draw = Draw(rng, lambda *shape, dtype: Operand(shape, dtype), backend.dtypes, "int32")
            yield draw.fill(template), draw.operands


def judge(backend, code, operands):
    """A call is checked on numbers, and again on named sizes, where it need only not be wrong."""
    lines = [f"{name} = {backend.source(value)}" for name, value in operands.items()]
    real = _really(backend, lines, code)
    call = f"{code} with " + ", ".join(f"{n}={o.dtype}{list(o.shape)}" for n, o in operands.items())
    if isinstance(real, Exception):
        errors, revealed = _statically(backend, "", lines, code)
        return Verdict("caught" if errors else "missed", f"{call}: {real!r:.150}")
    is_list = isinstance(real, list)
    code, real = f"(*{code},)" if is_list else code, _described(real)
    errors, revealed = _statically(backend, "", lines, code)
    if errors and backend.silent_mistake and backend.silent_mistake in errors[0].message:
        return Verdict("caught", call)
    if errors:
        return Verdict("false alarm", f"{call}: {errors[0].message}, really {real}")
    kind = _compare(revealed, real)
    parameters = ", ".join(f"{name}: {backend.annotation(o)}" for name, o in operands.items())
    errors, named = _statically(backend, parameters, [], code)
    # A call that works only for these numbers is rightly an error with names.
    if not errors and _compare(named, real) == "wrong":
        kind, revealed = "wrong", named
    return Verdict(kind, f"{call}: {revealed}, really {real}")


def survey(backend, templates, seed, count, shown=()):
    """Counts the verdicts, and prints those of the kinds `shown`."""
    counts = Counter()
    for code, operands in calls(backend, templates, seed, count):
        verdict = judge(backend, code, operands)
        counts[verdict.kind] += 1
        if verdict.kind in shown:
            print(f"{verdict.kind}: {verdict.detail}")
    return counts


def _really(backend, lines, code):
    scope = dict(_scope(backend.imports))
    exec("\n    ".join(["def case():", *lines, f"return {code}"]), scope)
    with warnings.catch_warnings(action="ignore"):
        try:
            return backend.evaluate(scope["case"])
        except NameError:
            raise
        except Exception as error:
            return error


def _described(value):
    if isinstance(value, (tuple, list)):
        return [found for item in value for found in _described(item)]
    if not hasattr(value, "shape"):
        return []
    return [(str(value.dtype).rpartition(".")[2].partition("<")[0], *value.shape)]


def _statically(backend, parameters, lines, code):
    header = "from typing import Annotated\nfrom shapecheck import Shape\n"
    header += f"{backend.imports}\n{backend.settings}\n"
    body = "\n    ".join([f"def case({parameters}):", *lines, f"reveal_type({code})"])
    report = _session().check(Unit("case.py", "case", text=f"{header}{body}\n"))
    errors = [f for f in report.findings if f.code.removeprefix("shape-") not in _QUIET]
    assert not any(error.code == "shape-internal" for error in errors), (code, errors)
    return errors, report.reveals[0].text if report.reveals else ""


def _compare(revealed, real):
    found = [
        [ast.unparse(part) for part in ast.parse(f"[{text}]", mode="eval").body.elts]
        for text in _ARRAY.findall(revealed)
    ]
    if len(found) != len(real):
        return "wrong" if found and not re.search(r"Any|list|\.\.\.", revealed) else "vague"
    kind = "exact"
    for (dtype, *dims), (real_dtype, *sizes) in zip(found, real, strict=True):
        is_open = "..." in dims
        if (dtype != real_dtype and dtype.islower()) or (not is_open and len(dims) != len(sizes)):
            return "wrong"
        for dim, size in () if is_open else zip(dims, sizes, strict=True):
            if "Any" not in dim and eval(re.sub(r"N(\d+)", r"\1", dim)) != size:
                return "wrong"
        if is_open or dtype != real_dtype or any("Any" in dim for dim in dims):
            kind = "vague"
    return kind
