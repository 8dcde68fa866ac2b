"""`shapecheck check` on Python files."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from projects import HEADER, MISMATCH

import shapecheck
from shapecheck._cli.progress import Progress

FOUND = [("net.py", 5, "shape-mismatch")]
MAKE = "import torch\ndef make():\n    return torch.zeros({}, 4)\n"
USE = "from {} import make\nx = make()\nx @ x\n"


def test_an_error_and_the_summary(project):
    project.write("net.py", MISMATCH)
    project.write("fine.py", "")
    run = project.check(".")
    assert (run.status, run.errors) == (1, FOUND)
    assert run.out.endswith("\nFound 1 error in 1 file (checked 2 source files)\n")
    assert "\x1b" not in run.out


def test_a_revealed_type_is_not_a_failure(project):
    project.write("net.py", MISMATCH.replace("a @ a", "reveal_type(a.T)"))
    run = project.check("net.py")
    assert run.status == 0
    assert run.out == (
        'net.py:5: note: Revealed type is "Tensor[float32, 4, 3]"\n'
        "Success: no issues found in 1 source file\n"
    )


def test_a_small_check_imports_only_what_it_needs(project):
    project.write("net.py", MISMATCH)
    script = """if True:
        import sys
        before = set(sys.modules)
        from shapecheck._cli.main import main
        main(["check", "--no-cache", "net.py"])
        print(*set(sys.modules) - before, file=sys.stderr)
    """
    imported = set(project.python("-c", script).err.split())
    assert not imported & {"mypy", "torch", "numpy", "yaml", "multiprocessing", "subprocess"}
    assert not imported & {"dataclasses", "inspect", "pathlib", "shutil"}
    ours = {name.partition(".")[2] for name in imported if name.startswith("shapecheck.")}
    assert "_engine.driver.checker" in ours
    assert not ours & {"_runtime", "_engine.driver.cache", "_rules.jax", "_rules.mlx"}
    on_demand = ("torch.on_demand", "stdlib.managers", "testing.patches")
    assert not ours & {f"_engine.libraries.{name}" for name in on_demand}
    # Importing is half of such a check, at about 0.3 ms a module.
    assert len(ours) <= 220


def test_the_fast_exit_keeps_the_status_and_what_is_printed_at_exit(project):
    project.write("net.py", MISMATCH)
    script = """if True:
        import atexit, sys
        from shapecheck._cli.main import main
        sys.stdout = open(1, "w", closefd=False)
        sys.argv[1:] = ["check", "--no-cache", "net.py"]
        status = main()
        atexit.register(print, "cleaned up")
        sys.exit(status)
    """
    run = project.python("-c", script)
    assert (run.status, run.errors, run.err) == (1, FOUND, "")
    assert run.out.endswith("cleaned up\n")


def test_a_file_named_like_a_standard_module_is_not_run(project):
    project.write("net.py", MISMATCH)
    project.write("argparse.py", "raise SystemExit(9)\n")
    assert project.check(".").errors == FOUND


def test_the_installed_package_runs_from_inside_a_checkout(project):
    (project.folder / "shapecheck").mkdir()
    for name in ("__init__.py", "__main__.py", "_notation.py"):
        shutil.copy(Path(shapecheck.__file__).with_name(name), project.folder / "shapecheck")
    project.write("net.py", MISMATCH)
    assert project.check("net.py").errors == FOUND


def test_version_and_usage_errors(project):
    version = project.python("-m", "shapecheck", "--version")
    assert version.out == f"shapecheck {shapecheck.__version__}\n"
    assert project.python("-m", "shapecheck").status == 2
    for option in ("--enable-error-code=shape-typo", "-n0"):
        run = project.check(option, ".")
        assert (run.status, "error: argument" in run.err) == (2, True)


def test_codes_are_switched_on_and_off(project):
    project.write("net.py", MISMATCH + "def g(h: Any) -> Tensor[float32, 3]:\n    return h()\n")
    run = project.check(
        "--disable-error-code=shape-mismatch", "--enable-error-code=shape-unknown", "net.py"
    )
    assert run.errors == [("net.py", 7, "shape-unknown")]
    assert project.check("net.py").errors == FOUND


@pytest.mark.parametrize(
    ("first_line", "statement", "is_silenced"),
    [
        ("", "a @ a  # type: ignore", True),
        ("", "a @ a  #type:ignore[misc, shape-mismatch]  # why", True),
        ("", "(a @\n a)  # type: ignore[shape-mismatch]", True),
        ("", "return (  # type: ignore[shape-mismatch]\n a @ a\n)", True),
        ("", "b = (\n a @ a\n)  # type: ignore[shape-mismatch]", True),
        ("", "b = [  # type: ignore[shape-mismatch]\n a @ a\n]", False),
        ("", "a @ a  # type: ignore[shape-arg]", False),
        ("", "a @ a  # noqa  # type: ignore", True),
        ("", "a @ a, '# type: ignore'", False),
        ("# type: ignore", "a @ a", True),
        ("# type: ignore[misc]", "a @ a", False),
        ("# mypy: ignore-errors", "a @ a", True),
        ("'''\n# mypy: ignore-errors\n'''", "a @ a", False),
        ("# mypy: ignore-errors=False", "a @ a", False),
        ('# mypy: allow-untyped-defs, disable-error-code="misc, shape-mismatch"', "a @ a", True),
    ],
)
def test_comments_that_silence(project, first_line, statement, is_silenced):
    project.write("net.py", f"{first_line}\n{MISMATCH.replace('a @ a', statement)}")
    assert project.check("net.py").status == (0 if is_silenced else 1)


def test_imports_come_from_package_roots_the_working_folder_and_the_interpreter(project):
    project.environment["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(project.folder / "installed"), os.environ.get("PYTHONPATH")])
    )
    for name in ("installed/library.py", "local.py", "src/pkg/parts.py"):
        project.write(name, MAKE.format(3))
    project.write("src/pkg/__init__.py", "")
    for name, source in {"a": "library", "b": "local", "c": "pkg.parts", "d": "..parts"}.items():
        project.write(f"src/pkg/sub/{name}.py", USE.format(source))
    found = [path for path, _, _ in project.check("src/pkg/sub").errors]
    assert found == [f"src/pkg/sub/{name}.py" for name in "abcd"]


def test_each_folder_of_scripts_imports_its_own_neighbours(project):
    for folder, rows in (("a", 4), ("b", 3), ("c", 4)):
        project.write(f"{folder}/model.py", MAKE.format(rows))
        project.write(f"{folder}/train.py", USE.format("model"))
    assert project.check(".").errors == [("b/train.py", 3, "shape-mismatch")]


def test_what_a_folder_search_skips(project):
    project.write("pyproject.toml", "[tool.shapecheck]\nexclude = ['^old/', '_pb2']\n")
    project.write("env/pyvenv.cfg", "")
    for name in ("net", "old/a", "a_pb2", ".hidden/a", "env/a", "lib/site-packages/a"):
        project.write(f"{name}.py", MISMATCH)
    (project.folder / "loop").symlink_to(project.folder)
    assert project.check(".", "net.py", "old/a.py").errors == FOUND
    assert project.check("old").status == 0


@pytest.mark.parametrize(
    "content",
    [
        MISMATCH.replace("\n", "\r\n").encode(),
        MISMATCH.replace("\n", "\r").encode(),
        MISMATCH.encode("utf-8-sig"),
        MISMATCH.replace("    ", "\t").encode(),
        ("# coding: latin-1\n" + MISMATCH.replace("\n", "; ", 1) + "'\\d é'\n").encode("latin-1"),
    ],
    ids=["crlf", "cr", "bom", "tabs", "latin-1"],
)
def test_how_a_file_was_saved_changes_nothing(project, content):
    project.write("net.py", MISMATCH)
    project.write("mes modèles/net.py", content)
    run = project.check("mes modèles")
    assert (run.out.replace("mes modèles/", ""), run.err) == (project.check("net.py").out, "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x = 1\ndef f(:\n", "bad.py:2: error: Invalid syntax  [syntax]"),
        (b"\n\nx = '\xe9'\n", "bad.py: error: Cannot read file: 'utf-8' codec can't decode"),
        ("x = 1".encode("utf-16"), "bad.py: error: Cannot read file: invalid or missing encoding"),
        (b"# coding: klingon\n", "bad.py: error: Cannot read file: unknown encoding"),
        (b"# coding: hex\n", "bad.py: error: Cannot read file: its coding comment names no text"),
        (b"x\0", "null bytes"),
        (b"x = " + b"1 + " * 100_000 + b"1", "bad.py: error: Cannot read file: "),
    ],
    ids=["syntax", "latin-1", "utf-16", "coding", "codec", "binary", "deep"],
)
def test_a_bad_file_is_named_and_the_rest_is_checked(project, content, message):
    project.write("bad.py", content)
    project.write("net.py", MISMATCH)
    run = project.check(".")
    assert run.status == 2
    assert message in run.messages[0]
    assert run.errors[-1:] == FOUND


def test_paths_that_lead_to_nothing(project):
    (project.folder / "empty").mkdir()
    (project.folder / "loop.py").symlink_to("loop.py")
    run = project.check("empty", "loop.py", "missing.py")
    assert run.status == 2
    assert run.messages == [
        "empty: error: There are no .py or .ipynb files in this folder",
        "loop.py: error: Cannot read file: Too many levels of symbolic links",
        "missing.py: error: Cannot read file: No such file or directory",
    ]


def test_a_wrong_setting_or_stub_stops_the_run(project):
    project.write("net.py", MISMATCH)
    project.write("setup.cfg", "[shapecheck]\nstub_paths = shapes\n")
    run = project.check("net.py")
    assert (run.status, run.err) == (
        2,
        'setup.cfg:2: error: stub_paths: "shapes" is not a folder\n',
    )
    project.write("shapes/ops.pyi", "\ndef broken(:\n")
    run = project.check("net.py")
    assert (run.status, run.out.startswith("shapes/ops.pyi:2: error: ")) == (2, True)


def test_output_is_the_same_for_any_number_of_workers_and_hash_seed(project):
    project.write("model.py", MAKE.format(3) + "def broken():\n    x = make()\n    return x @ x\n")
    for index in range(12):
        project.write(f"m{index}.py", USE.format("model") + "import model\nmodel.broken()\n")
    outputs = set()
    for workers in "123":
        project.environment["PYTHONHASHSEED"] = workers
        run = project.check("-n", workers, ".")
        assert len(run.errors) == 13
        outputs.add(run.out)
    assert len(outputs) == 1


def test_json_and_github_output(project):
    project.write("a,b.py", MISMATCH)
    found = json.loads(project.check("--output=json", ".").out)
    expected = {"file": "a,b.py", "line": 5, "column": 4, "end_line": 5, "end_column": 9}
    assert found.items() >= {**expected, "code": "shape-mismatch", "severity": "error"}.items()
    annotation, _summary = project.check("--output=github", ".").out.splitlines()
    assert annotation.startswith(
        "::error file=a%2Cb.py,line=5,endLine=5,col=5,endColumn=9,title=shape-mismatch::"
        + found["message"]
    )


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_shows_the_line_with_the_span_marked(project, no_colour):
    pty = pytest.importorskip("pty")
    project.write("net.py", HEADER + "def f(a: Tensor[float32, 3, 4]):\n\t'é形', a @ a\n")
    reader, writer = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "shapecheck", "check", "net.py"],
        cwd=project.folder,
        env={**project.environment, "TERM": "xterm", "NO_COLOR": no_colour},
        stdout=writer,
    )
    os.close(writer)
    shown = b""
    with open(reader, "rb", buffering=0) as terminal, suppress(OSError):
        while chunk := terminal.read(4096):
            shown += chunk
    marks = "^~~~~" if no_colour else "\x1b[1;31m^~~~~\x1b[0m"
    assert shown.decode().splitlines()[1:3] == ["    'é形', a @ a", " " * 11 + marks]


@pytest.mark.parametrize(
    ("is_terminal", "delay", "is_shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_progress_shows_only_on_a_terminal_and_after_a_while(is_terminal, delay, is_shown):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    progress = Progress(9, stream, delay)
    progress.advance()
    progress.clear()
    assert stream.getvalue() == (f"\rChecked 1 of 9 files\r{' ' * 20}\r" if is_shown else "")


def test_github_also_marks_the_operator_in_a_callee(project):
    project.write("ops.py", "def square(x):\n    return x @ x\n")
    project.write("use.py", "import torch\nimport ops\nops.square(torch.zeros(2, 3))\n")
    error, notice, _ = project.check("--output=github", ".").out.splitlines()
    assert error.startswith("::error file=use.py,line=3,")
    assert notice.startswith("::notice file=ops.py,line=2,")
    # The cache keeps the places of notes.
    assert project.check("--output=github", ".").out.splitlines()[:2] == [error, notice]


def test_github_from_a_subfolder(project, monkeypatch, tmp_path):
    project.write("pyproject.toml", "")
    project.write("ops.py", "def square(x):\n    return x @ x\n")
    project.write("sub/use.py", "import torch\nimport ops\nops.square(torch.zeros(2, 3))\n")
    monkeypatch.chdir(tmp_path / "sub")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    error, notice, _ = project.check("--output=github", ".").out.splitlines()
    assert error.startswith("::error file=sub/use.py,line=3,")
    assert notice.startswith("::notice file=ops.py,line=2,")


def test_an_unlisted_import_that_does_not_parse(project):
    project.write("ops.py", "def square(x:\n")
    project.write("unused.py", "import use\ndef (\n")
    project.write("use.py", "import torch\nimport ops\nops.square(torch.zeros(2, 3))\n")
    for _ in ("afresh", "from the cache"):
        note, verdict = project.check("use.py").out.splitlines()
        assert note.startswith("ops.py:1: note: This imported module was not checked: ")
        assert verdict.startswith("Success")
    assert "note" not in project.check("use.py", "ops.py").out
