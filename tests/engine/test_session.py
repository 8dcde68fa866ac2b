"""A session, and the cache on disk, give what a fresh check would, and redo only what changed."""

import random

import pytest

from shapecheck._engine.driver.checker import Checker
from shapecheck._engine.driver.session import Session, Unit
from shapecheck._engine.state.observer import Observer

SIZES = ["WIDTH = 4", "WIDTH = 5", "from more import WIDTH", "WIDTH = (", ""]
VERSIONS = {
    "more.py": ["WIDTH = 4", "WIDTH = 6", None],
    "sizes.py": [*SIZES, None],
    "parts/__init__.py": ["from .net import *", "", None],
    "parts/net.py": [
        f"import sizes\nfrom torch import nn\nclass Net(nn.Module):\n"
        f"    def __init__(self):\n        self.head = nn.Linear({width}, 2)\n"
        f"    def forward(self, x):\n        return self.head({given})"
        for width in ("sizes.WIDTH", "4")
        for given in ("x", "x.new_ones(7)")
    ],
    "train.py": [
        f"import torch\nfrom {place} import Net\nreveal_type(Net()(torch.ones({size})))"
        for place in ("parts", "parts.net")
        for size in (4, 5)
    ],
    "apart.py": ["import torch\ntorch.ones(2) + torch.ones(3)"],
}
CHECKED = {"train.py": "train", "parts/net.py": "parts.net", "apart.py": "apart"}


def save(path, text):
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True) if text is None else path.write_text(text)


def reports(session, folder):
    units = [Unit(str(folder / name), module, (str(folder),)) for name, module in CHECKED.items()]
    return [session.check(unit)[:3] for unit in units]


@pytest.fixture
def folder(tmp_path):
    for name, versions in VERSIONS.items():
        save(tmp_path / name, versions[0])
    return tmp_path


@pytest.fixture
def checked(monkeypatch):
    """The modules that are really checked."""
    names, check = [], Checker.check
    monkeypatch.setattr(
        Checker, "check", lambda self, source: names.append(source.name) or check(self, source)
    )
    return names


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_give_the_same_findings_warm_as_cold(seed, folder):
    rng, live, seen = random.Random(seed), Session(), set()
    for _ in range(25):
        name = rng.choice(list(VERSIONS))
        save(folder / name, rng.choice(VERSIONS[name]))
        live.update(str(folder / name))
        cold = reports(Session(), folder)
        assert reports(live, folder) == cold
        assert reports(Session(cache_folder=str(folder / ".cache")), folder) == cold
        seen.add(tuple(cold))
    assert len(seen) > 2


def test_only_what_an_edit_touches_is_checked_again(folder, checked):
    session = Session()
    reports(session, folder)
    checked.clear()
    session.update(str(folder / "more.py"), "WIDTH = 9")
    reports(session, folder)
    assert checked == []
    session.update(str(folder / "sizes.py"), "WIDTH = 9")
    (findings, _, _), *_ = reports(session, folder)
    assert checked == ["train", "parts.net"]
    assert findings[0].message.startswith("Linear expects 9 input features, got 4")


def test_a_file_that_is_not_yet_saved_can_be_imported(folder):
    session, unit = Session(), Unit("a.py", "a", (str(folder),), "import new\nreveal_type(new.N)")
    assert session.check(unit).reveals[0].text == "Any"
    session.update(str(folder / "new.py"), "N = 3")
    assert session.check(unit).reveals[0].text == "Literal[3]"


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:-9], lambda d: d.replace(b"2", b"7")]
)
def test_a_damaged_cache_costs_only_time(damage, folder, checked):
    cache = folder / ".cache"
    expected = reports(Session(cache_folder=str(cache)), folder)
    checked.clear()
    assert (reports(Session(cache_folder=str(cache)), folder), checked) == (expected, [])
    for entry in cache.glob("*/[0-9a-f]*"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert reports(Session(cache_folder=str(cache)), folder) == expected
    assert len(checked) == len(CHECKED)


@pytest.mark.parametrize(("line", "errors"), [(5, [5]), (7, []), (9, [9])])
def test_a_preview_keeps_the_decorated_functions_that_are_edited_or_used(tmp_path, line, errors):
    text = (
        "import functools, torch\n"
        "@functools.cache\ndef used(): return torch.ones(2)\n"
        "@functools.cache\ndef edited(): torch.ones(2).view(3)\n"
        "@functools.cache\ndef other(): pass\n"
        "def user():\n    used().view(3)\n"
    )
    unit = Unit(str(tmp_path / "model.py"), "model", text=text)
    report = Session().preview(unit, [line], Observer())
    assert [found.span.line for found in report.findings] == errors
