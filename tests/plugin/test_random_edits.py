"""After any sequence of edits, the cache and the daemon report what a cold run reports."""

import random
import shutil

import pytest
from projects import HEADER

MAKE = "import torch\ndef make():\n    return torch.zeros({}, 4)\n"
RELAY = "def relay():\n    return make()\n"
BASE = "import torch\nclass Base:\n    def weight(self):\n        return torch.zeros({}, 4)\n"
TOP = (
    HEADER
    + """\
from layers import Layer
from middle import relay
from sizes import ROWS
def f(a: Tensor[float32, 2, 3]) -> None:
    a @ relay(){}
def g(a: Tensor[float32, 2, ROWS]) -> None:
    a @ Layer().weight()
def h() -> None:
    reveal_type(relay())
"""
)

# The texts that each file takes in turn, starting from the first. None deletes it.
VERSIONS = {
    "top.py": [
        TOP.format(""),
        TOP.format("  # type: ignore[shape-mismatch]"),
        "\n" + TOP.format(""),
    ],
    "plain.py": [
        "from middle import relay\nrelay() @ relay()\n",
        "def f():\n    from pkg import late\n    return late.make() @ late.make()\n",
    ],
    "middle.py": [
        "from leaf import make\n" + RELAY,
        "from leaf import *\n" + RELAY,
        "from pkg import make\n" + RELAY,
        "import top\nfrom leaf import make\n" + RELAY,
        "def relay():\n    from pkg.late import make\n    return make()\n",
        "def relay():\n    return None\n",
    ],
    "leaf.py": [
        MAKE.format(3),
        MAKE.format(5),
        "\n" + MAKE.format(5),
        MAKE.format(3).replace("return", "return torch.zeros(1, 2) @"),
        "def make():\n    return None\n",
    ],
    "pkg/__init__.py": [MAKE.format(6), "from leaf import make as make\n"],
    "pkg/late.py": [None, MAKE.format(3), MAKE.format(7)],
    "sizes.py": ["ROWS = 3\n", "ROWS = 5\n"],
    "base.py": [BASE.format(3), BASE.format(5)],
    "layers.py": ["from base import Base\nclass Layer(Base): ...\n"],
}


def save(project, name, text):
    if text is None:
        (project.folder / name).unlink(missing_ok=True)
    else:
        project.write(name, text)


@pytest.mark.parametrize("seed", [2])
def test_random_edits(project, warm_project, seed):
    chance = random.Random(seed)
    project.configure_mypy("ignore_missing_imports = True\n")
    # The first cold run brings the libraries' cache up to date with that setting.
    project.write("warm.py", HEADER)
    project.mypy("warm.py")
    libraries = shutil.copytree(project.folder / ".mypy_cache", project.folder / ".libraries")
    current = {name: texts[0] for name, texts in VERSIONS.items()}
    for name, text in current.items():
        save(project, name, text)
    edits = [(name, text) for name, texts in VERSIONS.items() for text in texts]
    outcomes = set()
    with project.daemon() as daemon:
        for step in range(12):
            fresh = shutil.copytree(libraries, project.folder / f".{step}")
            cold = sorted(project.mypy(f"--cache-dir={fresh}", ".").messages)
            assert sorted(project.mypy(".").messages) == cold, (step, current)
            assert sorted(daemon(".").messages) == cold, (step, current)
            outcomes.add(tuple(cold))
            for _ in range(chance.choice([1, 1, 2])):
                name, text = chance.choice([e for e in edits if e[1] != current[e[0]]])
                current[name] = text
                save(project, name, text)
                print(step, name, repr(text))
    assert len(outcomes) > 3
