"""`shapecheck init` adds one line, where mypy reads it, and changes nothing else."""

import pytest
from mypy.config_parser import parse_config_file
from mypy.options import Options

from shapecheck._cli.main import main

PLUGIN = "shapecheck.mypy_plugin"

# A file's name, and its text with what is to be added between « and ».
EDITS = [
    ("mypy.ini", "«[mypy]\nplugins = @\n»"),
    ("mypy.ini", "# é\n[mypy]\n«plugins = @\n»strict = True ; so\n\n[mypy-x.*]\nignore_errors = 1"),
    ("mypy.ini", "[mypy]\r\n«  plugins = @\r\n»  strict = True\r\n"),
    ("mypy.ini", "[mypy]«\nplugins = @\n»"),
    (".mypy.ini", "[mypy]\nplugins=a.b«, @»\nstrict = True\n"),
    ("setup.cfg", "[x]\nplugins = y\n[mypy]\nplugins =\n    a,\n    # why\n    b«, @»\n"),
    ("setup.cfg", "[mypy]\nplugins =« @»\n"),
    ("pyproject.toml", '[project]\nname = "é"«\n\n[tool.mypy]\nplugins = ["@"]\n»'),
    ("pyproject.toml", '[tool.mypy]  # c\r\nstrict=true\r\n«plugins = ["@"]\r\n»\r\n[x]\r\n'),
    ("pyproject.toml", "[tool.mypy]\nplugins = ['a'«, \"@\"»]  # kept\n"),
    ("pyproject.toml", '[tool.mypy]\nplugins = [\n    "a",\n«    "@",\n»]\n'),
    ("pyproject.toml", '[tool.mypy]\nplugins = "a«, @»"\n'),
    ("pyproject.toml", '[[tool.mypy.overrides]]\nmodule = "x"\n«\n[tool.mypy]\nplugins = ["@"]\n»'),
    ("pyproject.toml", '[tool]\nmypy.strict = true\n«mypy.plugins = ["@"]\n»'),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def plugins_that_mypy_reads():
    options = Options()
    parse_config_file(options, lambda: None, None)
    return options.plugins


@pytest.mark.parametrize(("name", "marked"), EDITS)
def test_the_one_edit(folder, capsys, name, marked):
    before, added, after = marked.replace("@", PLUGIN).replace("»", "«").split("«")
    if before:
        (folder / name).write_bytes((before + after).encode())
    for words in ("plugin", "already on"):
        assert main(["init"]) == 0
        assert (folder / name).read_bytes().decode() == before + added + after
        assert words in capsys.readouterr().out
    assert PLUGIN in plugins_that_mypy_reads()
    assert {path.name for path in folder.iterdir()} == {".git", name}


def test_it_edits_the_file_that_mypy_reads(folder, monkeypatch):
    (folder / "pyproject.toml").write_text("[project]\n")
    (folder / "setup.cfg").write_text("[mypy]\nstrict = True\n")
    (folder / "inner").mkdir()
    monkeypatch.chdir(folder / "inner")
    assert main(["init"]) == 0
    assert plugins_that_mypy_reads() == [PLUGIN]
    assert (folder / "pyproject.toml").read_text() == "[project]\n"


def test_a_byte_order_mark_is_kept_and_named(folder, capsys):
    (folder / "my.ini").write_bytes(b"\xef\xbb\xbf[mypy]\n")
    assert main(["init", "--config-file", "my.ini"]) == 0
    assert (folder / "my.ini").read_text("utf-8") == f"\ufeff[mypy]\nplugins = {PLUGIN}\n"
    assert "byte order mark" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("mypy.ini", b"strict"),
        ("mypy.ini", b"[mypy]\n# \xff\n"),
        ("pyproject.toml", b"[tool.mypy"),
        ("pyproject.toml", b"tool = 1"),
        ("pyproject.toml", b"[tool.mypy]\nplugins = 1"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(folder, capsys, name, data):
    (folder / name).write_bytes(data)
    assert main(["init"]) == 2
    assert capsys.readouterr().err.startswith(f"{name}: error: Cannot add the plugin: ")
    assert (folder / name).read_bytes() == data
