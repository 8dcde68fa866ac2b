"""Where settings are found, and what a wrong one says."""

import pytest
from projects import Project

from shapecheck._settings import Settings, SettingsError, load_settings

TOML = """
[tool.shapecheck]
stub_paths = ["my shapes", "é"]
exclude = ["^old/", "a{1,2}b"]
infer_module_calls = true
"""
INI = """
[shapecheck]
stub_paths = my shapes, é
exclude =
    ^old/
    a{1,2}b
infer_module_calls = yes
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.mark.parametrize("name", ["pyproject.toml", "mypy.ini", ".mypy.ini", "setup.cfg"])
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_each_file_is_read_from_a_folder_below_it(project, monkeypatch, name, newline, encoding):
    text = TOML if name.endswith(".toml") else INI
    project.write(name, text.lstrip().replace("\n", newline).encode(encoding))
    folders = [project.folder / "my shapes", project.folder / "é"]
    for folder in folders:
        folder.mkdir()
    monkeypatch.chdir(folders[0])
    settings = load_settings()
    assert settings[:4] == (
        str(project.folder),
        tuple(map(str, folders)),
        ("^old/", "a{1,2}b"),
        True,
    )
    assert settings.excludes("../old/net.py")
    assert not settings.excludes("old/net.py")


def test_a_named_file_comes_first_and_one_without_the_section_is_passed_over(project):
    project.write("mypy.ini", "[mypy]\nplugins = shapecheck.mypy_plugin\n")
    project.write("pyproject.toml", "tool.shapecheck.exclude = 'toml'\n")
    project.write("other.ini", "[shapecheck]\nexclude = ini\n")
    assert load_settings("mypy.ini").exclude == ("toml",)
    assert load_settings("other.ini").exclude == ("ini",)


def test_the_search_stops_at_the_top_of_the_repository(project, monkeypatch):
    project.write("pyproject.toml", "[tool.shapecheck]\nexclude = 'a'\n")
    monkeypatch.chdir(Project(project.folder / "inner").folder)
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("a.toml", "stubs = 1", 'a.toml:4: error: Unknown shapecheck setting "stubs"'),
        ("a.toml", "exclude = [1]", "a.toml:4: error: exclude must be a string or a list"),
        ("a.toml", "exclude = '*.py'", 'a.toml:4: error: exclude: "*.py" is not a regular'),
        ("a.toml", "exclude = [", "a.toml: error: Cannot read settings: "),
        ("a.ini", "infer_module_calls = maybe", "a.ini:4: error: infer_module_calls must be true"),
        ("a.ini", "no value", "a.ini: error: Cannot read settings: "),
    ],
)
def test_a_mistake_is_reported_with_its_place(project, name, line, message):
    section = "tool.shapecheck" if name.endswith(".toml") else "shapecheck"
    project.write(name, f"[other]\nexclude = 1\n[{section}]\n{line}\n")
    with pytest.raises(SettingsError) as raised:
        load_settings(name)
    assert str(raised.value).startswith(message)


def test_a_missing_file_is_named(project):
    with pytest.raises(SettingsError, match=r"absent\.toml: error: .*No such file"):
        load_settings("absent.toml")
