"""The engine's layers are kept by import-linter. These are the rules that it cannot state."""

import re
from pathlib import Path

import grimp

ENGINE = Path(__file__).parents[2] / "shapecheck" / "_engine"
CORE = [path for path in sorted(ENGINE.rglob("*.py")) if "libraries" not in path.parts]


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
    words = re.compile("torch|numpy|einops|jaxtyping|ndarray|autocast|conv[123]d|softmax", re.I)
    assert [path.name for path in CORE if words.search(path.read_text(encoding="utf-8"))] == []


def test_values_are_narrowed_and_not_cast():
    assert (
        sum(path.read_text(encoding="utf-8").count(" cast(") for path in ENGINE.rglob("*.py")) <= 3
    )
