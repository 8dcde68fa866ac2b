"""Imports are found in each layout, whichever files are listed and from whichever folder."""

import venv

import pytest

from shapecheck._cli.main import main

MAKER = "import torch\ndef make():\n    return torch.zeros(2, 3)\n"
MAKE = "make() @ make()"
# Each has the file to check, its import, and the other files.
LAYOUTS = {
    "a neighbour": ("ns/use.py", "from .maker import make", {"ns/maker.py": MAKER}),
    "a module of the package": (
        "ns/use.py",
        "from . import maker; make = maker.make",
        {"ns/maker.py": MAKER},
    ),
    "a name of the standard library": (
        "ns/use.py",
        "from .types import make",
        {"ns/types.py": MAKER},
    ),
    "a module named as its package": ("ns/use.py", "from .ns import make", {"ns/ns.py": MAKER}),
    "the parent": ("ns/sub/use.py", "from ..maker import make", {"ns/maker.py": MAKER}),
    "the parent, through a neighbour": (
        "lib/ns/sub/use.py",
        "from .relay import *",
        {"lib/ns/sub/relay.py": "from ..other.maker import make", "lib/ns/other/maker.py": MAKER},
    ),
    "the package by name": (
        "lib/ns/sub/use.py",
        "from ns.maker import make",
        {"lib/ns/maker.py": MAKER},
    ),
    "regular packages in a namespace": (
        "src/firm/a/use.py",
        "from ..b import make",
        {"src/firm/a/__init__.py": "", "src/firm/b/__init__.py": MAKER},
    ),
    "one module under both spellings": (
        "lib/ns/use.py",
        "import ns.maker; from .maker import *; make = [int, make][isinstance(A(), ns.maker.A)]",
        {"lib/ns/maker.py": MAKER + "class A: ..."},
    ),
    "src": (
        "tests/use.py",
        "from ns.relay import make",
        {"pyproject.toml": "", "src/ns/relay.py": "from .maker import *", "src/ns/maker.py": MAKER},
    ),
    "a project inside a repository": (
        "apps/one/use.py",
        "from shared.maker import make",
        {".git/HEAD": "", "apps/one/setup.py": "", "shared/maker.py": MAKER},
    ),
    "a namesake in the working folder": (
        "tests/use.py",
        "from maker import make",
        {"setup.cfg": "", "maker.py": MAKER, "../elsewhere/maker.py": "def make(): ..."},
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_import_is_found(name, tmp_path, monkeypatch, capsys):
    path, line, others = LAYOUTS[name]
    top = tmp_path / "my-project-1.0"
    for file, text in {path: f"{line}\n{MAKE}\n", **others}.items():
        (top / file).parent.mkdir(parents=True, exist_ok=True)
        (top / file).write_text(text)
    (tmp_path / "elsewhere").mkdir(exist_ok=True)
    for folder in (top, (top / path).parent, tmp_path, tmp_path / "elsewhere"):
        monkeypatch.chdir(folder)
        for listed in (top / path, top):
            assert main(["check", "--no-cache", "-n1", str(listed)]) == 1, (folder, listed)
            assert "use.py:2: error: " in capsys.readouterr().out


def test_a_folder_does_not_hide_the_package_that_it_is_named_after(tmp_path):
    (path := tmp_path / "pytest" / "use.py").parent.mkdir()
    path.write_text(f"import pytest\n{MAKER}with pytest.raises(RuntimeError):\n    {MAKE}\n")
    bare = tmp_path / "bare"
    venv.create(bare, symlinks=True)
    assert main(["check", "--no-cache", f"--python-executable={bare}/bin/python", str(path)]) == 0
