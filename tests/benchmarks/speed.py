"""Times shapecheck beside Pyrefly, plain mypy and itself, and prints each ratio beside its limit.

Run it with the Python of an environment that has torch and a regular (not editable) install of
shapecheck. The two sides of a row take turns, and each figure is a median. It needs a POSIX system.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).resolve().parents[1] / "corpus"
CHECK = [sys.executable, "-m", "shapecheck", "check"]
COLD = [*CHECK, "--no-cache"]
MYPY = [sys.executable, "-m", "mypy", "."]


class Side(NamedTuple):
    """A command, where it runs, and what to do before each run, off the clock."""

    command: list[str]
    folder: Path
    prepare: Callable[[], object] = lambda: None


class Pair(NamedTuple):
    ours: Side
    theirs: Side
    # Whether an untimed run comes first, to fill mypy's cache or the system's.
    warm_up: bool = True


class Row(NamedTuple):
    """How to set a pair up, and its limits: on two ratios, and on the largest process."""

    set_up: Callable[[argparse.Namespace, Path], Pair]
    time_ratio: float
    memory_ratio: float | None = None
    megabytes: int | None = None


class Skipped(Exception):
    """The row needs an option that was not given."""


def measure(side):
    """The seconds of one run, and the megabytes of its largest process."""
    side.prepare()
    # Users' runs load compiled bytecode, so let the warm-up write it.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            side.command, cwd=side.folder, env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read()
    # A run that stopped early would look fast. Status 1 means findings, or a crash of Python.
    if process.returncode not in (0, 1) or "Traceback (most recent call last)" in printed:
        sys.exit(f"{' '.join(side.command)} ended with {process.returncode}:\n{printed[-2000:]}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare(pair, repeats):
    """Each side's median seconds and megabytes."""
    sides = (pair.ours, pair.theirs)
    for side in sides if pair.warm_up else ():
        measure(side)
    runs = ([], [])
    for repeat in range(repeats):
        for index in (1, 0) if repeat % 2 else (0, 1):
            runs[index].append(measure(sides[index]))
    return [[statistics.median(column) for column in zip(*side, strict=True)] for side in runs]


# Beside Pyrefly


def beside_pyrefly(options, folder, target, change=None):
    """With `change`, shapecheck keeps its cache, and `change()` comes before each of its runs."""
    if not options.pyrefly:
        raise Skipped("needs --pyrefly")
    search_path = [".", *map(os.path.abspath, options.pyrefly_stubs)]
    # These JSON strings and lists are TOML too.
    (folder / "pyrefly.toml").write_text(
        f"python-interpreter-path = {json.dumps(sys.executable, ensure_ascii=False)}\n"
        f"search-path = {json.dumps(search_path, ensure_ascii=False)}\n",
        encoding="utf-8",
    )
    ours = Side([*CHECK, target], folder, change) if change else Side([*COLD, target], folder)
    return Pair(ours, Side([options.pyrefly, "check", target], folder))


def one_file(options, folder):
    shutil.copy(options.model, folder / "model.py")
    return beside_pyrefly(options, folder, "model.py")


def project(path, change, options, folder):
    """`change(files)` comes before each run, or with None there is no cache."""
    # The packages around the folder come along, since its files import from them.
    top = target = path.resolve()
    while (top.parent / "__init__.py").is_file():
        top = top.parent
    is_inside = top != target
    shutil.copytree(top, folder / top.name, ignore=shutil.ignore_patterns(".*"))
    start = folder if is_inside else folder / top.name
    inner = str(target.relative_to(top.parent)) if is_inside else "."
    return beside_pyrefly(options, start, inner, change and partial(change, leaf_of(start / inner)))


def leaf_of(folder):
    """Among the files that no other file imports by name, the one of middling size."""
    files = sorted(folder.rglob("*.py"), key=lambda path: (path.stat().st_size, path))
    lines = [
        line for path in files for line in path.read_bytes().splitlines() if b"import " in line
    ]
    imported = set(re.findall(rb"\w+", b" ".join(lines)))
    leaves = [path for path in files if path.stem.encode() not in imported]
    leaves = [path for path in leaves if path.stem != "__init__"] or files
    return leaves[len(leaves) // 2]


def edit_the_file(path):
    with open(path, "a", encoding="utf-8") as file:
        print("\nedited = 1", file=file)


def project_rows(path, limit):
    return {
        f"{path.name}-cold": Row(partial(project, path, None), limit, megabytes=500),
        f"{path.name}-unchanged": Row(partial(project, path, change_nothing), 0.5),
        f"{path.name}-edit": Row(partial(project, path, edit_the_file), 1.5),
    }


# Beside mypy without the plugin


def tensor_project():
    return {path.name: path.read_text(encoding="utf-8") for path in PROGRAMS.glob("*.py")}


PLAIN_CLASS = """
@dataclass
class Record{n}:
    name: str
    tags: dict[str, str]

    def label(self, separator: str = ",") -> str:
        pairs = [f"{{key}}={{value}}" for key, value in sorted(self.tags.items())]
        return self.name.title() + separator.join(pairs)

    def save(self, folder: Path) -> int:
        return (folder / self.name).write_text(json.dumps(self.tags))
"""


def plain_project():
    """A hundred modules of about 125 lines, which import each other as a tree."""
    header = "import json\nfrom dataclasses import dataclass\nfrom pathlib import Path\n"
    classes = "".join(PLAIN_CLASS.format(n=n) for n in range(10))
    return {
        f"part{index}.py": header + f"import part{index // 2}\n" * (index > 0) + classes
        for index in range(100)
    }


def beside_mypy(project, change, options, folder):
    """`change(folder)` comes before each run. Rows on the same project share its caches."""
    sides = []
    for name, plugins in (("with", "plugins = shapecheck.mypy_plugin\n"), ("without", "")):
        copy = folder.parent / project.__name__ / name
        if not copy.exists():
            copy.mkdir(parents=True)
            for file, text in {**project(), "mypy.ini": "[mypy]\n" + plugins}.items():
                (copy / file).write_text(text, encoding="utf-8")
        sides.append(Side(MYPY, copy, partial(change, copy)))
    return Pair(*sides, warm_up=change is not drop_cache)


def drop_cache(folder):
    shutil.rmtree(folder / ".mypy_cache", ignore_errors=True)


def change_nothing(folder):
    pass


def edit_a_model(folder):
    with open(folder / "char_gpt.py", "a", encoding="utf-8") as file:
        print("print(idx)", file=file)


# Beside itself

HEADER = """\
import torch
from torch import nn
from shapecheck import Tensor, float32
"""
MODULE = """
class Net{n}(nn.Module):
    def __init__(self, width: int):
        super().__init__()
        self.up = nn.Linear(width, {n} + 1)
        self.down = nn.Linear({n} + 1, width)

    def forward(self, x: Tensor[float32, "B", "T", "D"]):
        hidden = self.up(x).relu()
        return (x + self.down(hidden)).mean(1)
"""
FUNCTION = 'def run(x: Tensor[float32, "B", 8], flags: list[bool]):\n'


def many_lines(count):
    return "".join(MODULE.format(n=n) for n in range(count // MODULE.count("\n")))


def many_layers(count):
    layers = "".join(f"        nn.Linear({8 + n}, {9 + n}),\n" for n in range(count))
    return f"{FUNCTION}    return nn.Sequential(\n{layers}    )(x)\n"


def many_passes(count):
    body = "        x = torch.cat([x, x[:, :1]], 1)\n" * 20
    return f"{FUNCTION}    for _ in range({count}):\n{body}    return x\n"


def nested_passes(count):
    loops = "".join(f"{'    ' * depth}for _ in range({count}):\n" for depth in (1, 2, 3))
    return FUNCTION + loops + f"{'    ' * 4}x = (x @ torch.ones(8, 8)).relu()\n" * 20


def many_branches(count):
    branch = "    if flags[{}]:\n        x = torch.cat([x, x[:, :1]], 1)\n"
    return FUNCTION + "".join(map(branch.format, range(count))) + "    return x\n"


def beside_itself(program, count, options, folder):
    (folder / "small.py").write_text(HEADER + program(count))
    (folder / "large.py").write_text(HEADER + program(10 * count))
    return Pair(Side([*COLD, "large.py"], folder), Side([*COLD, "small.py"], folder))


ROWS = {
    "one-file": Row(one_file, 0.7, megabytes=80),
    "mypy-cold": Row(partial(beside_mypy, tensor_project, drop_cache), 1.1),
    "mypy-unchanged": Row(partial(beside_mypy, tensor_project, change_nothing), 1.1),
    "mypy-edit": Row(partial(beside_mypy, tensor_project, edit_a_model), 1.25),
    "no-tensors-cold": Row(partial(beside_mypy, plain_project, drop_cache), 1.05),
    "no-tensors-unchanged": Row(partial(beside_mypy, plain_project, change_nothing), 1.05),
    "lines": Row(partial(beside_itself, many_lines, 1000), 12, 12),
    "layers": Row(partial(beside_itself, many_layers, 200), 12, 12),
    # A short loop is unrolled, and a long one is run to a fixed point.
    "short-loop": Row(partial(beside_itself, many_passes, 6), 12, 12),
    "long-loop": Row(partial(beside_itself, many_passes, 1000), 12, 12),
    # Ten times the passes at each of three levels.
    "nested-loops": Row(partial(beside_itself, nested_passes, 5), 1.5, 1.5),
    "branches": Row(partial(beside_itself, many_branches, 100), 12, 12),
}


def report(name, row, ours, theirs):
    """Print the row, and return whether it is within its limits."""
    figures = [
        ("time", ours[0] / theirs[0], row.time_ratio, "x"),
        ("memory", ours[1] / theirs[1], row.memory_ratio, "x"),
        ("memory", ours[1], row.megabytes, " MB"),
    ]
    limited = [figure for figure in figures if figure[2] is not None]
    holds = all(value <= limit for _, value, limit, _ in limited)
    sides = " against ".join(f"{seconds:6.3f} s {size:4.0f} MB" for seconds, size in (ours, theirs))
    ratios = ", ".join(
        f"{what} {value:.3g}{unit} (limit {limit}{unit})" for what, value, limit, unit in limited
    )
    print(f"{name:26} {sides}  {'ok  ' if holds else 'OVER'} {ratios}", flush=True)
    return holds


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} (default: all)")
    add("--repeats", type=int, default=5, help="timed runs of each side (default: 5)")
    add("--pyrefly", type=os.path.abspath, metavar="PATH", help="Pyrefly's executable")
    add(
        "--pyrefly-stubs",
        action="append",
        default=[],
        metavar="DIR",
        help="a folder that holds Pyrefly's torch-stubs or shape_extensions; may be repeated",
    )
    for name, what in (("--scripts", "a repository of scripts"), ("--library", "model code")):
        help_text = f"{what}: adds its rows, cold, unchanged and after an edit; may be repeated"
        add(name, type=Path, action="append", default=[], metavar="DIR", help=help_text)
    add(
        "--model",
        type=Path,
        default=PROGRAMS / "rotary_lm" / "model.py",
        metavar="FILE",
        help="the file of the one-file row (default: a transformer from tests/corpus)",
    )
    options = parser.parse_args()
    for paths, limit in ((options.scripts, 8), (options.library, 2.5)):
        for path in paths:
            ROWS.update(project_rows(path, limit))
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"no row is named {unknown[0]}; the rows are {', '.join(ROWS)}")
    if options.repeats < 1:
        parser.error("--repeats must be 1 or more")
    if options.pyrefly and not options.pyrefly_stubs:
        parser.error("--pyrefly needs --pyrefly-stubs, without which Pyrefly checks no shapes")
    for path in filter(None, [options.pyrefly, options.model, *options.scripts, *options.library]):
        if not os.path.exists(path):
            parser.error(f"{path} does not exist")
    for path in options.pyrefly_stubs:
        if not os.path.isdir(path):
            parser.error(f"{path} is not a folder")
    return options


def main():
    options = parse_options()
    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        for name in dict.fromkeys(options.rows or ROWS):
            folder = Path(scratch, name)
            folder.mkdir()
            try:
                pair = ROWS[name].set_up(options, folder)
            except Skipped as reason:
                print(f"{name:26} skipped: {reason}")
                continue
            all_hold &= report(name, ROWS[name], *compare(pair, options.repeats))
    return int(not all_hold)


if __name__ == "__main__":
    sys.exit(main())
