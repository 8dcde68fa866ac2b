"""OpenCV's everyday calls against the real ones."""

import ast
from pathlib import Path
from textwrap import dedent

import cv2
import real_runs
from marks import check

START = """
import cv2
colour, grey = np.zeros((20, 30, 3), np.uint8), np.zeros((20, 30), np.uint8)
single = np.zeros((20, 30, 1), np.float32)
"""
CALLS = """
resize(x, (8, 9)); resize(x, None, fx=0.25, fy=2); resize(x, (0, 0), fx=0.5, fy=0.5); flip(x, 1)
warpAffine(x, np.eye(2, 3), (8, 9)); warpPerspective(x, np.eye(3), (0, 0)); transpose(x)
rotate(x, cv2.ROTATE_90_CLOCKWISE); rotate(x, cv2.ROTATE_180); blur(x, (3, 3)); medianBlur(x, 3)
GaussianBlur(x, (3, 3), 0); threshold(x, 1, 2, cv2.THRESH_BINARY)[1]; erode(x, None); split(x)[-1]
copyMakeBorder(x, 1, 2, 3, 4, cv2.BORDER_CONSTANT); Sobel(x, cv2.CV_32F, 1, 0); merge([x, x])
filter2D(x, -1, np.eye(3)); convertScaleAbs(x); rectangle(x, (0, 0), (2, 2), 1); inRange(x, x, x)
remap(x, single[:5, :6, 0], single[:5, :6, 0], cv2.INTER_LINEAR)
"""


def agrees(body):
    return real_runs.agrees(START + dedent(body))


def constants():
    """The names and numbers that the stub states."""
    tree = ast.parse((Path(__file__).parents[2] / "stubs/cv2.pyi").read_text(encoding="utf-8"))
    numbers = [s for s in tree.body if isinstance(s, ast.Assign) and not hasattr(s.value, "id")]
    found = {}
    exec(compile(ast.Module(numbers, []), "cv2.pyi", "exec"), {}, found)
    return found


def test_constants():
    assert constants() == {name: getattr(cv2, name) for name in constants()}


def test_calls_on_each_kind_of_image():
    calls = CALLS.strip().replace("\n", "; ").split("; ")
    lines = [f"reveal_type(cv2.{call})" for call in calls]
    agrees("\n".join(line for x in ("colour", "grey", "single") for line in (f"x = {x}", *lines)))


def test_colours():
    names = [name for name in constants() if name.startswith("COLOR_")]
    agrees(
        "\n".join(
            f"reveal_type(cv2.cvtColor({'grey' if '_GRAY2' in name else 'colour'}, cv2.{name}))"
            for name in names
        )
    )


def test_refusals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agrees("""
        cv2.resize(colour, colour.shape)  # E: shape-mismatch
        cv2.resize(colour[None], (8, 8))  # E: shape-mismatch
        cv2.cvtColor(grey, cv2.COLOR_BGR2GRAY)  # E: shape-mismatch
        cv2.cvtColor(colour, cv2.COLOR_GRAY2BGR)  # E: shape-mismatch
        cv2.cvtColor(colour.transpose(2, 0, 1), cv2.COLOR_BGR2RGB)  # E: shape-mismatch
        cv2.cvtColor(colour / 255, cv2.COLOR_BGR2RGB)  # E: shape-dtype
        cv2.warpAffine(colour, np.eye(3), (8, 8))  # E: shape-mismatch
        cv2.merge([grey, grey.T])  # E: shape-mismatch
        cv2.imwrite("a.png", colour.transpose(2, 0, 1))  # E: shape-mismatch
        cv2.resize(grey, grey.shape) + grey  # E: shape-mismatch
        blue, green, red, alpha = cv2.split(colour)  # E: shape-mismatch
    """)


def test_files_and_the_rest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agrees("""
        cv2.imwrite("a.png", grey)
        reveal_type(cv2.imread("a.png"))  # R: Array[uint8, Any, Any, 3]
        reveal_type(cv2.resize(cv2.imread("a.png", cv2.IMREAD_GRAYSCALE), (8, 9)))
        as_stored = cv2.imread("a.png", cv2.IMREAD_UNCHANGED)
        reveal_type(cv2.resize(as_stored, (8, 9)))  # R: Array[Any, 9, 8, ...]
        reveal_type(cv2.cvtColor(colour, cv2.COLOR_BGR2YUV_I420))  # R: Array[Any, Any, Any, ...]
        reveal_type(cv2.Canny(colour, 1, 2))
        reveal_type(cv2.applyColorMap(grey, cv2.COLORMAP_JET))
        reveal_type(cv2.getRotationMatrix2D((1, 1), 30, 1))
        reveal_type(cv2.getStructuringElement(cv2.MORPH_RECT, (3, 5)))
    """)


def test_an_infinite_factor_gives_an_unknown_size():
    check("""
        import cv2
        reveal_type(cv2.resize(np.ones((2, 3)), None, fx=1e999, fy=2))  # R: Array[float64, 4, Any]
    """)
