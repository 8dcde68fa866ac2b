"""The engine's layers are kept by import-linter. These are the rules that it cannot state."""

import ast
import operator
import re
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path

import grimp

from shapecheck._engine import libraries  # noqa: F401 (it fills the tables of `idioms`)
from shapecheck._engine.source import idioms

ENGINE = Path(__file__).parents[2] / "shapecheck" / "_engine"
CORE = [path for path in sorted(ENGINE.rglob("*.py")) if "libraries" not in path.parts]
STUBS = ENGINE.parents[1] / "stubs"
NOT_ONLY_LIBRARIES = {"argparse", "pathlib"}
# A function, a class, a parameter or an attribute.
DECLARED = re.compile(r"\b(\w+)(?=\(|: | = )")
# The engine's own words, which some library happens to use too.
OWN_WORDS = {
    *("Assignment", "Indexing", "attributes", "dims", "equal", "extensions", "ignore", "item"),
    *("key", "run", "shapecheck", "tree", "unknown", "value", "version"),
}
# The same in one file alone, and the two attributes that the array API standard gives any array.
OWN_WORDS_IN_FILES = {
    ("origins.py", "out"),
    ("target.py", "options"),
    ("origins.py", "dtype"),
    ("unknowns.py", "shape"),
}


def read(path):
    return path.read_text(encoding="utf-8")


def strings_in(path):
    """The string literals, less those that name an attribute of the engine's own objects."""
    pending = [ast.parse(read(path))]
    while pending:
        match node := pending.pop():
            case ast.Constant(str(text)):
                yield text
            case ast.Call(
                ast.Name("getattr" | "hasattr" | "setattr"), [owner, ast.Constant(), *rest]
            ):
                pending += owner, *rest
            case ast.Assign([ast.Name("__slots__")]):
                pass
            case _:
                pending += ast.iter_child_nodes(node)


def test_no_import_cycle_has_more_than_twelve_modules():
    graph = grimp.build_graph("shapecheck", cache_dir=None)
    modules = graph.find_descendants("shapecheck._engine")
    reached = {module: graph.find_upstream_modules(module) for module in modules}
    cycles = [
        {other for other in reached[module] if module in reached.get(other, ())}
        for module in modules
    ]
    assert 1 < max(map(len, cycles)) <= 12


def test_the_core_names_no_library():
    packages = "|".join({path.stem for path in STUBS.glob("[!_]*")} - NOT_ONLY_LIBRARIES)
    words = re.compile(
        rf"torch|numpy|jaxtyping|ndarray|autocast|conv[123]d|softmax|matplotlib|cuda"
        rf"|(?<![a-z])({packages})(?![a-z])",
        re.I,
    )
    found = {(path.name, word[0]) for path in CORE for word in words.finditer(read(path))}
    assert found == set()


def test_the_core_spells_no_name_from_a_librarys_stubs():
    """Such a name belongs in `idioms`, in an `ArrayLibrary` or in a marker of the stub."""
    stubs = STUBS.glob("[!_]*/**/*.pyi")
    theirs = {name for path in stubs for name in DECLARED.findall(read(path))}
    tables = [table for name, table in vars(idioms).items() if name.isupper()]
    theirs.update(*tables)
    assert {"on_fit_start", "forward", "subok", "dropna", "inplace", "keepdims"} <= theirs
    modules = "builtins", "copy", "dataclasses", "itertools", "logging", "traceback", "typing"
    classes = str, list, dict, set, slice, property, partial, StringIO
    kinds = *map(import_module, modules), operator, *classes
    pythons = {"self", "cls", *[name for kind in kinds for name in dir(kind)]}
    pythons.update(*[getattr(node, "_fields", ()) for node in vars(ast).values()])
    markers = re.findall(r"^def (\w+)", read(STUBS / "_markers.pyi"), re.M)
    theirs -= {*pythons, *OWN_WORDS, *markers}
    found = {
        (path.name, text)
        for path in (*CORE, ENGINE.parent / "_tools" / "models" / "recording.py")
        for text in strings_in(path)
        if text in theirs and len(text) > 1 and not text.startswith("_")
    }
    assert found - OWN_WORDS_IN_FILES == set()


def test_values_are_narrowed_and_not_cast():
    assert sum(read(path).count(" cast(") for path in ENGINE.rglob("*.py")) <= 3
