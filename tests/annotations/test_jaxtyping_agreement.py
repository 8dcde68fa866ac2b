"""jaxtyping annotations mean what they mean to the installed jaxtyping."""

import random
from itertools import product

import jaxtyping
import pytest
import torch
from marks import check
from reading import read

from shapecheck._algebra.dtypes import BY_NAME, COMPLEX32
from shapecheck._annotations import jaxtyping as ours
from shapecheck._annotations.specs import AnnotationError, TensorSpec

HEADER = "import jaxtyping\nfrom jaxtyping import Float, Int, PyTree, Shaped\n"
FAMILIES = "Shaped Num Real Inexact Float Complex Integer Int UInt Bool"
EXACT = "BFloat16 Float16 Float32 Float64 Complex64 Complex128"
WIDTHS = [f"{kind}{bits}" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64)]


def is_refused(error, function, *arguments):
    try:
        function(*arguments)
    except error:
        return True
    return False


def fits_at_run_time(texts, shapes):
    with jaxtyping.jaxtyped("context"):
        return all(
            isinstance(torch.empty(shape), jaxtyping.Float[torch.Tensor, text])
            for text, shape in zip(texts, shapes, strict=True)
        )


@pytest.mark.parametrize("name", [*FAMILIES.split(), *EXACT.split(), *WIDTHS])
def test_dtypes(name):
    members = ours.read(name, TensorSpec("torch"), "").dtype.members
    annotation = getattr(jaxtyping, name)[torch.Tensor, ""]
    # jaxtyping has no name for complex32.
    for dtype in set(BY_NAME.values()) - {COMPLEX32}:
        real = isinstance(torch.empty((), dtype=getattr(torch, dtype.name)), annotation)
        assert (dtype in members) == real, dtype


def test_the_same_strings_are_refused():
    pieces = ["", *"#*_?a3,=+( ", "...", "**2", "{n}"]
    for text in sorted({"".join(parts) for parts in product(pieces, repeat=3)}):
        real = is_refused(ValueError, jaxtyping.Float.__getitem__, (torch.Tensor, text))
        assert is_refused(AnnotationError, read, f"Float[Tensor, {text!r}]") == real, text


def test_the_same_shapes_fit():
    rng = random.Random(0)
    axes = [
        "a",
        "b",
        "c",
        "2",
        "_",
        "_x",
        "#a",
        "#2",
        "n=2",
        "n=b",
        "a+1",
        "a*b",
        "a**2",
        "b//2",
        "min(a,b)",
    ]
    lines, verdicts = [HEADER], []
    for index in range(250):
        second = rng.choices(axes, k=rng.randint(0, 2))
        second.insert(rng.randint(0, len(second)), rng.choice(["", "", "...", "*v", "*#v", "*_"]))
        texts = ["*v a b", " ".join(second)]
        ranks = rng.randint(2, 3), max(0, len(texts[1].split()) - rng.choice((0, 0, 0, 1)))
        shapes = [tuple(rng.choices((1, 2, 2, 3), k=rank)) for rank in ranks]
        verdicts.append(fits_at_run_time(texts, shapes))
        x, y = (f"Float[torch.Tensor, {text!r}]" for text in texts)
        call = f"f{index}(torch.zeros({shapes[0]}), torch.zeros({shapes[1]}))"
        lines += [f"def f{index}(x: {x}, y: {y}): ...", f"def g{index}():"]
        lines.append(f"    {call}" + ("" if verdicts[-1] else "  # E: shape-arg"))
    assert 50 < sum(verdicts) < 200
    check("\n".join(lines))


@pytest.mark.parametrize(
    ("written", "meaning"),
    [
        ('Float[torch.Tensor, ""]', "Tensor[Floating]"),
        ('Float[torch.Tensor, " b  rows=3 "]', "Tensor[Floating, b, 3]"),
        ('Int[np.ndarray, "*batch n-1"]', "Array[SignedInteger, *batch, n - 1]"),
        ('Shaped[torch.Tensor, "*#batch #n ?leaf _"]', "Tensor[Any, ..., Any, Any, Any]"),
        ('Float[torch.Tensor, "in 2**n n/2 2d"]', "Tensor[Floating, in, Any, Any, Any]"),
        (
            'Float[torch.Tensor, "2**3 n**-1 9**9**9 ((9**16)**16)**16"]',
            "Tensor[Floating, 8, Any, Any, Any]",
        ),
        ('Shaped[Float[torch.Tensor, "h w"], "b"]', "Tensor[Floating, b, h, w]"),
        ('jaxtyping.Float32[torch.Tensor, "B"]', "Tensor[float32, B]"),
    ],
)
def test_spelling(written, meaning):
    check(f"{HEADER}def f(x: {written}):\n    reveal_type(x)  # R: {meaning}\n")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('Float[torch.Tensor, "b, c"]', "'b,': axes are separated by spaces, not by commas"),
        ('Float[torch.Tensor, "b#"]', "'b#': # goes before the size"),
        ('Float[torch.Tensor, "*4"]', "'*4': only a name can follow *, _ or ?"),
        ('Float[torch.Tensor, "*a *b"]', "only one run of axes"),
        (
            'Int[Float[torch.Tensor, "a"], "b"]',
            "Int has no dtype in common with Tensor[Floating, a]",
        ),
    ],
)
def test_malformed(written, message):
    [error] = check(f"{HEADER}def f(x: {written}): ...  # E: shape-annotation\n")
    assert message in error.message


def test_the_name_of_a_tree_is_not_a_shape():
    check(f"""{HEADER}
def f(tree: PyTree[Float[torch.Tensor, "n"], "T"]): ...
f(torch.zeros(3))
""")
