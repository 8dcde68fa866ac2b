"""The command's cache, and its processes."""

import os
import subprocess
import sys

import pytest
from projects import MISMATCH

from shapecheck._engine.driver import store

FOUND = [("net.py", 5, "shape-mismatch")]


def test_the_cache_hides_from_git_and_spares_the_interpreter(project):
    project.write("net.py", MISMATCH)
    subprocess.run(["git", "init", "-q"], cwd=project.folder, check=True)
    script = "import sys; from shapecheck._cli.main import main; main(['check', '.'])\n"
    first = project.python("-c", script)
    again = project.python("-c", script + "assert 'shapecheck._engine.state' not in sys.modules")
    assert first.errors == FOUND
    assert (again.out, again.err) == (first.out, "")
    status = subprocess.run(["git", "status", "--short"], cwd=project.folder, capture_output=True)
    assert b"net.py" in status.stdout and b"cache" not in status.stdout


def test_the_cache_can_be_moved_or_done_without(project):
    project.write("net.py", MISMATCH)
    assert project.check("--no-cache", ".").errors == FOUND
    assert project.check("--cache-dir", "else where", "net.py").errors == FOUND
    assert not (project.folder / ".shapecheck_cache").exists()
    assert any((project.folder / "else where").iterdir())


def test_a_cache_that_cannot_be_written_costs_only_time(project):
    project.write("net.py", MISMATCH)
    project.write(".shapecheck_cache", "not a folder")
    run = project.check(".")
    assert (run.errors, run.err) == (FOUND, "")


def test_options_and_stubs_apply_to_cached_results(project):
    project.write("net.py", "import torch, ops\nops.make() + torch.ones(3)")
    project.write("pyproject.toml", '[tool.shapecheck]\nstub_paths = ["shapes"]')
    for size, status in ((3, 0), (4, 1)):
        stub = f"from shapecheck import Tensor, float32\ndef make() -> Tensor[float32, {size}]: ..."
        project.write("shapes/ops.pyi", stub)
        assert project.check("net.py").status == status
    assert project.check("--disable-error-code=shape-mismatch", "net.py").status == 0


def test_the_checkers_own_files_are_read_only_after_a_change(tmp_path, monkeypatch):
    stub, read = tmp_path / "own" / "stubs" / "ops.pyi", []
    stub.parent.mkdir(parents=True)
    entries, file = store.Store(str(tmp_path / "cache")), store.File
    monkeypatch.setattr(store, "_folders_of", lambda name: [str(tmp_path / "own")])
    monkeypatch.setattr(store, "File", lambda path: read.append(path) or file(path))

    def digest_after(text, seconds):
        stub.write_text(text)
        os.utime(stub, (seconds, seconds))
        return store.checker_digest((), entries)

    first = digest_after("x: int", 1)
    read.clear()
    assert (store.checker_digest((), entries), read) == (first, [])
    assert digest_after("y: int", 2) != first
    # As after a fresh install of the same version.
    assert digest_after("x: int", 3) == first
    (tmp_path / "cache" / "checker").write_bytes(b"\xff\n\xff")
    assert store.checker_digest((), entries) == first


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gives_a_message(project):
    project.write("net.py", MISMATCH)
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "shapecheck", "check", "."]
        done = subprocess.run(command, cwd=project.folder, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"shapecheck: error: [Errno 28] No space left on device\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the workers must inherit the stand-in")
def test_workers_end_when_their_parent_is_killed(project):
    for name in "ab":
        project.write(f"{name}.py", "")
    script = """if True:
        import multiprocessing, time
        from shapecheck._cli import file_checker, main
        multiprocessing.set_start_method("fork")
        file_checker.FileChecker.check = lambda *_: (print(flush=True), time.sleep(60))
        main.main(["check", "-n2", "."])
    """
    parent = subprocess.Popen(
        [sys.executable, "-c", script], cwd=project.folder, stdout=subprocess.PIPE
    )
    assert parent.stdout.read(2) == b"\n\n"
    parent.kill()
    # The pipe closes only when the workers, which hold it too, have gone.
    assert parent.communicate(timeout=20)[0] == b""
