"""The server as a process: its memory, its exit, and what it does without its extra."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

_spec = importlib.util.spec_from_file_location(
    "benchmark", Path(__file__).parents[1] / "benchmarks" / "editor.py"
)
benchmark = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(benchmark)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_flat_and_the_server_leaves_with_its_editor(tmp_path):
    # Comments cost no time to check, and make each version that is kept by mistake weigh 200 kB.
    text = benchmark.model("shapecheck", [benchmark.EDITED]) + f"# {'padding ' * 25_000}\n"
    (tmp_path / "train.py").write_text(benchmark.CALLER)
    editor, sizes = benchmark.Editor(benchmark.SERVER, tmp_path, text), []
    try:
        for _ in range(60):
            editor.edit()
            assert editor.hints()
            sizes.append(editor.megabytes())
        assert max(sizes[45:]) - max(sizes[:25]) < 5
        editor.process.stdin.close()
        assert editor.process.wait(30) == 1
    finally:
        editor.close()


def test_a_proper_exit_has_status_0(tmp_path):
    editor = benchmark.Editor(benchmark.SERVER, tmp_path, benchmark.model("plain"))
    try:
        editor.ask("shutdown", None)
        editor.send(method="exit")
        assert editor.process.wait(30) == 0
    finally:
        editor.close()


def test_without_pygls_one_line_says_what_to_install():
    program = (
        "import sys; sys.modules['pygls'] = sys.modules['lsprotocol'] = None\n"
        "from shapecheck._cli.main import main; sys.exit(main(['server']))"
    )
    done = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and 'extra "lsp"' in line and not done.stdout
