"""The installed version of NumPy decides. Each expectation was confirmed on that release."""

from textwrap import dedent

import pytest
from marks import HEADER, assert_marks

from shapecheck._engine.driver.session import Session, Unit

SETUP = """\
import numpy as np
f32, u8, i8 = np.ones(3, np.float32), np.ones(3, np.uint8), np.ones(3, np.int8)
stack = np.ones((4, 1, 1)) * np.eye(3)
"""
# An expression, the first version that changed it, and what it gives before and since.
CHANGES = [
    ("f32 / np.sqrt(2.0)", "2.0", "float32, 3", "float64, 3"),
    ("f32 * np.float64(1e39)", "2.0", "float64, 3", "float64, 3"),
    ("f32 * 100000", "2.0", "float64, 3", "float32, 3"),
    ("f32[0] * 2.0", "2.0", "float64", "float32"),
    ("i8 + np.int64(3)", "2.0", "int8, 3", "int64, 3"),
    ("i8 + np.int64(200)", "2.0", "int16, 3", "int64, 3"),
    ("u8 + np.int64(-1)", "2.0", "int16, 3", "int64, 3"),
    ("u8 * np.float32(2)", "2.0", "float32, 3", "float32, 3"),
    ("np.arctan2(i8, np.int64(200))", "2.0", "float16, 3", "float64, 3"),
    ("np.where(u8, f32, np.float64(0.0))", "2.0", "float32, 3", "float64, 3"),
    ("np.dot(f32, np.float64(2.0))", "2.0", "float64, 3", "float64, 3"),
    ("np.polyval([1.0, 2.0], np.zeros(3, np.complex128))", "2.0", "complex128, 3", "complex128, 3"),
    ("np.linspace(f32, f32, 2)", "2.0", "float32, 2, 3", "float32, 2, 3"),
    ("np.fft.rfft(f32)", "2.0", "complex128, 2", "complex64, 2"),
    ("np.linalg.solve(stack[:3], np.ones((3, 3)))", "2.0", "float64, 3, 3", "float64, 3, 3, 3"),
    ("np.unique(stack, return_inverse=True)[1]", "2.0", "int64, 36", "int64, 4, 3, 3"),
    ("np.histogram2d(f32, f32)[1]", "2.0", "float64, 11", "float32, 11"),
    ("np.floor(i8)", "2.1", "float16, 3", "int8, 3"),
    ("np.cov(f32[None], rowvar=False)", "2.2", "float64", "float64, 3, 3"),
    ("f32 ** np.float64(2.0)", "2.3", "float32, 3", "float64, 3"),
]
DIVISION = SETUP + "reveal_type(f32 / np.sqrt(2.0))\n"


def install(folder, version):
    (folder / f"numpy-{version}.dist-info").mkdir(parents=True)
    return str(folder)


def revealed(session, source=DIVISION):
    report = session.check(Unit("case.py", "case", text=source))
    assert not [
        found for found in report.findings if found.code in ("shape-mismatch", "shape-dtype")
    ]
    return [reveal.text for reveal in report.reveals]


@pytest.mark.parametrize("version", ["1.26.4", "2.0.2", "2.1.3", "2.2.6", "2.3.5", None])
def test_what_changed_between_versions(tmp_path, version):
    session = Session([install(tmp_path, version)] if version else [])
    source = SETUP + "".join(f"reveal_type({row[0]})\n" for row in CHANGES)
    assert revealed(session, source) == [
        f"Array[{old if version and version < since else new}]" for _, since, old, new in CHANGES
    ]


def test_numpy_1(tmp_path):
    source = """
        np.linalg.solve(np.ones((4, 3, 3)), np.ones((4, 3)))
        np.linalg.solve(np.ones((4, 3, 3)), np.ones(3))  # E: shape-mismatch
        np.nonzero(np.float32(1))
        np.ones(3, np.uint64) << np.int64(1)
        grids = np.meshgrid([1, 2], [3, 4, 5])
        grids.append(np.ones((3, 2)))
        reveal_type(np.stack(grids))  # R: Array[float64, 3, 3, 2]

        def scale(x: Array[float32, N], by: float, total: Array[np.float64]) -> Array[float32, N]:
            reveal_type(x * 0.5)  # R: Array[float32, N]
            reveal_type(x * by)  # R: Array[Any, N]
            return x / total
    """
    assert_marks(HEADER + dedent(source), Session([install(tmp_path, "1.26.4")]))


def test_sessions_keep_their_own_versions(tmp_path):
    old, new = install(tmp_path / "old", "1.26.4"), install(tmp_path / "new", "2.3.0rc1")
    first, second = Session([old, new]), Session([new, old])
    for source in (DIVISION, DIVISION + "\n"):
        assert revealed(first, source) == ["Array[float32, 3]"]
        assert revealed(second, source) == ["Array[float64, 3]"]


def test_a_package_without_metadata_hides_later_ones(tmp_path):
    (tmp_path / "built" / "numpy").mkdir(parents=True)
    (tmp_path / "built" / "numpy" / "__init__.py").touch()
    folders = [str(tmp_path / "built"), install(tmp_path / "old", "1.26.4")]
    assert revealed(Session(folders)) == ["Array[float64, 3]"]


def test_an_upgrade_makes_reports_and_imported_values_stale(tmp_path):
    site, cache = install(tmp_path / "site", "1.26.4"), str(tmp_path / "cache")
    (tmp_path / "site" / "maker.py").write_text(SETUP + "scaled = f32 / np.sqrt(2.0)\n")
    source = "from maker import scaled\nreveal_type(scaled)\n"
    session = Session([site], cache_folder=cache)
    assert revealed(session, "\n" + source) == revealed(session, source) == ["Array[float32, 3]"]
    (tmp_path / "site" / "numpy-1.26.4.dist-info").rmdir()
    install(tmp_path / "site", "2.0.2")
    assert revealed(Session([site], cache_folder=cache), source) == ["Array[float64, 3]"]
    session.update(str(tmp_path / "other.py"))
    assert revealed(session, "\n\n" + source) == ["Array[float64, 3]"]
