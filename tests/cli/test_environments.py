"""Packages are found in the project's environment when shapecheck is installed apart."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from projects import Project

LIBRARY = "import torch\ndef make():\n    return torch.zeros(2, 3)\n"
ERROR = [("use.py", 2, "shape-mismatch")]


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project", VIRTUAL_ENV="", CONDA_PREFIX="")
    project.write("use.py", "from maker import make\nmake() @ make()\n")
    return project


def site_of_new_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return Path(sysconfig.get_path("purelib", "venv", {"base": folder}))


def test_a_named_or_an_active_environment(project, tmp_path):
    (site_of_new_environment(tmp_path / "env") / "maker.py").write_text(LIBRARY)
    assert project.check(".").errors == []
    assert project.check(".", f"--python-executable={tmp_path}/env/bin/python").errors == ERROR
    project.environment["VIRTUAL_ENV"] = str(tmp_path / "env")
    assert project.check(".").errors == ERROR


@pytest.mark.parametrize("active", ["", sys.prefix])
@pytest.mark.parametrize("name", ["maker.pth", "__editable___maker_1_finder.py"])
def test_an_editable_install_in_a_local_environment(project, tmp_path, active, name):
    Project(tmp_path).write("checkout/maker/__init__.py", LIBRARY)
    hook = f"MAPPING: dict[str, str] = {{'maker': '{tmp_path}/checkout/maker'}}\n"
    text = f"{tmp_path}/checkout\n" if name.endswith(".pth") else hook
    (site_of_new_environment(project.folder / ".venv") / name).write_text(text)
    project.environment["VIRTUAL_ENV"] = active
    assert project.check(".").errors == ERROR


@pytest.mark.parametrize(
    ("name", "hook", "module"),
    [
        ("__editable___a_finder.py", "MAPPING = {'maker': '%s/lib'}", "maker"),
        ("__editable___a_finder.py", "MAPPING = {'firm.maker': '%s/lib'}", "firm.maker"),
        ("_editable_impl_a.py", "F.map_module('maker', '%s/lib/__init__.py')", "maker"),
    ],
)
def test_an_editable_install_from_a_folder_of_another_name(project, tmp_path, name, hook, module):
    outside = Project(tmp_path, VIRTUAL_ENV="", CONDA_PREFIX="")
    outside.write("lib/__init__.py", "from .inner import make\n")
    outside.write("lib/inner.py", LIBRARY)
    project.write("use.py", f"from {module} import make\nmake() @ make()\n")
    site = site_of_new_environment(project.folder / ".venv")
    assert project.check(".").errors == []
    (site / name).write_text(hook % tmp_path)
    assert project.check(".").errors == ERROR
    assert outside.check("project/use.py").errors == [("project/use.py", 2, "shape-mismatch")]


def test_a_missing_python_stops_the_run(project):
    run = project.check(".", "--python-executable=nowhere/python")
    assert run.status == 2
    assert "Cannot use this Python" in run.err
