"""An object of one module is changed by that module as it is imported, or by another."""

import subprocess
import sys

import pytest
from marks import HEADER, assert_marks

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Session, Unit

LAYER = "nn.Linear(2, 2)"
# An object, a change to it, and a use that works only after that change.
CHANGES = [
    (LAYER, "o.cpu().double()", "o(torch.zeros(2).double())"),
    (LAYER, "o.weight = nn.Parameter(torch.zeros(2, 3))", "o(torch.zeros(3))"),
    ("[1]", "list.insert(o, 0, 3)", "torch.zeros(o[0]).view(3)"),
]
MODEL = "class Net:\n    def __init__(self): self.o = {0}\n"
MODEL += "    def run(self):\n        o = self.o\n        {2}"
IMPORTER = "from base import o\n{2}"


def mended_by(use):
    base = MODEL + "\n    def fix(self):\n        o = self.o\n        {1}"
    return {"base": base, "main": "from base import Net\nnet = Net()\n" + use}


PROJECTS = {
    "statement": {"base": "o = {0}\n{1}", "main": IMPORTER},
    "factory": {"base": "def make(o):\n    {1}\n    return o\no = make({0})", "main": IMPORTER},
    "function": {"base": "o = {0}\ndef fix():\n    {1}\nfix()", "main": IMPORTER},
    "method": {
        "base": "class Box:\n    def __init__(self): self.o = {0}\n"
        "    def fix(self):\n        o = self.o\n        {1}\nbox = Box()\nbox.fix()",
        "main": "from base import box\no = box.o\n{2}",
    },
    "class": {
        "base": "class Box: o = {0}\no = Box.o\n{1}",
        "main": "from base import Box\no = Box.o\n{2}",
    },
    "global": {
        "base": "o = {0}\ndef run(): {2}",
        "main": "import base\no = base.o\n{1}\nbase.run()",
    },
    "user": {"base": MODEL, "main": "from base import Net\nnet = Net()\no = net.o\n{1}\nnet.run()"},
    "helper": {
        "base": MODEL,
        "tools": "def fix(net):\n    o = net.o\n    {1}\n    return net",
        "main": "from base import Net\nfrom tools import fix\nfix(Net()).run()",
    },
    "loop": {
        "base": "o = {0}",
        "tools": "import base\nfor o in [base.o]:\n    {1}",
        "main": "from base import o\nimport tools\n{2}",
    },
    "helper on import": {
        "base": "o = {0}",
        "tools": "import base\ndef fix(o):\n    {1}\ndone = fix(base.o)",
        "main": "from base import o\nimport tools\n{2}",
    },
    "comprehension on import": {
        "base": "o = {0}",
        "tools": "import base\ndef fix(o):\n    {1}\n[fix(o) for o in [base.o]]",
        "main": "from base import o\nimport tools\n{2}",
    },
    "context": mended_by("with torch.no_grad():\n    net.fix()\nnet.run()"),
    "try": mended_by("try:\n    net.fix()\nexcept OSError:\n    raise\nnet.run()"),
    "each branch": mended_by("if eval('1'):\n    net.fix()\nelse:\n    net.fix()\nnet.run()"),
    "one condition": mended_by("on = eval('1')\nif on:\n    net.fix()\nif on:\n    net.run()"),
    "subclass": {
        "base": MODEL,
        "main": "from base import Net\nclass Wide(Net):\n    def __init__(self):\n"
        "        super().__init__()\n        o = self.o\n        {1}\nWide().run()",
    },
}


def errors_in(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.py").write_text(HEADER + text)
    session = Session()
    reports = [session.check(Unit(str(folder / f"{n}.py"), n, (str(folder),))) for n in files]
    return [f.message for report in reports for f in report.findings if CODES[f.code].is_mistake]


def test_changes_are_allowed_for(tmp_path):
    for way, files in PROJECTS.items():
        for index, change in enumerate(CHANGES):
            filled = {name: text.format(*change) for name, text in files.items()}
            assert not errors_in(tmp_path / f"{way}{index}", filled), (way, change)
    run_all = """if True:
        import os, runpy, sys
        for folder in os.listdir():
            sys.path.insert(0, folder)
            sys.modules.pop("base", None), sys.modules.pop("tools", None)
            runpy.run_path(f"{folder}/main.py")
    """
    subprocess.run([sys.executable, "-c", run_all], cwd=tmp_path, check=True)


@pytest.mark.parametrize("way", PROJECTS)
def test_without_the_change_the_use_is_an_error(way, tmp_path):
    made, _, use = CHANGES[1]
    files = {name: text.format(made, "o.zero_grad()", use) for name, text in PROJECTS[way].items()}
    assert errors_in(tmp_path, files)


def test_a_model_that_is_mended_on_one_path_fails_on_the_other(tmp_path):
    base = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(2, 2)
    def widen(self):
        self.head = nn.Linear(3, 2)
    def forward(self):
        return self.head(torch.zeros(3))
"""
    main = "from base import Net\nnet = Net()\nif eval('0'):\n    net.widen()\nnet()"
    assert errors_in(tmp_path, {"base": base, "main": main})


def test_a_change_at_the_end_of_a_long_chain_of_imports(tmp_path):
    made, change, use = CHANGES[1]
    files = {f"link{index}": f"import link{index + 1}" for index in range(80)}
    files |= {"base": f"o = {made}", "main": f"from base import o\nimport link0\n{use}"}
    assert not errors_in(tmp_path / "changed", files | {"link80": f"from base import o\n{change}"})
    assert errors_in(tmp_path / "unchanged", files | {"link80": ""})


def test_a_constructor_that_calls_its_base_changes_no_global(tmp_path):
    base = """
import enum
class Axis(enum.Enum):
    TIME = 2
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.axis = Axis.TIME
"""
    main = "from base import Axis\ntorch.zeros(Axis.TIME.value).view(3)"
    assert errors_in(tmp_path, {"base": base, "main": main})


def test_a_model_is_not_lost_to_an_installed_base_that_may_save_it(tmp_path):
    (tmp_path / "hub.py").write_text(
        "class Saves:\n    def save(self):\n        import absent\n        absent.write(self)"
    )
    source = """
import hub
class Net(nn.Module, hub.Saves):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(3, 4)
    def forward(self):
        return self.head(torch.zeros(5))  # E: shape-mismatch
"""
    assert_marks(HEADER + source, Session([str(tmp_path), *sys.path]))
