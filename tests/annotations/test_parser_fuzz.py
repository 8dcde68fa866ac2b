"""Whatever is written, reading gives a spec or an `AnnotationError`, and runs nothing."""

import random

import pytest
from marks import check
from reading import MEANINGS, read

from shapecheck._annotations.specs import ANYTHING, AnnotationError

PIECES = [
    *"abB0127 +-*/%(){}[],.#_?=:!'\"\\\n\t\0é²\ud800",
    *("//", "**", "...", "min(", "max(", "Any", "Literal[", "lambda", " if ", "1e9", "{n}", "T"),
]
LEAVES = [*MEANINGS, "0", "3", "-1", "1.5", "...", "None", "()", "b''", "x.y", "''", "'*a'", "'B'"]
FORMS = [
    *("{}[{}]", "{}[{}, {}]", "{}[{}, {}, {}]", "Tensor[float32, {}, {}]", "Tensor[{}, *{}]"),
    *("Shape({}, dtype={})", "Annotated[{}, {}]", "Float[{}, {!r}]", "{}({})", "min({}, {})"),
    *("({} | {})", "({} + {})", "({} // {})", "({} % {})", "(-{})", "({!r})", "{{{}}}"),
]


def outcome(source):
    try:
        return str(read(source)) and "read"
    except AnnotationError as error:
        assert 0 < len(str(error)) < 400, source
        return "refused"


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return f"({rng.choice(LEAVES)})"
    return rng.choice(FORMS).format(*[expression(rng, depth - 1) for _ in range(4)])


@pytest.mark.parametrize("form", ["Tensor[float32, {!r}]", "Tensor[{!r}]", "Float[Tensor, {!r}]"])
def test_random_strings(form):
    rng = random.Random(0)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(0, 6))) for _ in range(2000)]
    assert {outcome(form.format(text)) for text in texts} == {"read", "refused"}


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_random_trees():
    rng = random.Random(0)
    assert {outcome(expression(rng, 3)) for _ in range(1500)} == {"read", "refused"}


def test_strings_are_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r},'w')"
    check(f"""
        from jaxtyping import Float
        def a(x: Tensor[float32, {code!r}]): ...  # E: shape-annotation
        def b(x: Tensor[float32, {"{" + code + "}"!r}]): ...
        def c(x: Float[torch.Tensor, {code!r}], y: {code!r}): ...
        b(torch.zeros(3))
    """)
    assert not list(tmp_path.iterdir())


HUGE = {
    "long size": (f"Tensor[float32, '{'B+' * 5000}1']", "at most 2000 characters"),
    "long shape": (f"Float[torch.Tensor, '{'b ' * 5000}']", "at most 2000 characters"),
    "deep sum": (f"Tensor[float32, {'B+' * 400}1]", "at most 100 levels"),
    "deep quoted sum": (f"Tensor[float32, '{'B+' * 900}1']", "at most 100 levels"),
    "deep in a quoted whole": (f"'Tensor[float32, {'B + ' * 600}1]'", "at most 100 levels"),
    "deep value": (f"Tensor[float32, '{{{'a.' * 900}a}}']", "at most 100 levels"),
    "deep non-size": (f"Tensor[float32, '{'~' * 900}1']", "at most 100 levels"),
    "deep dtype": (f"Tensor[{'float32|' * 400}float32]", "at most 100 levels"),
    "brackets": (f"Tensor[float32, '{'(' * 900}1{')' * 900}']", "Cannot read '((("),
    "huge number": (f"Tensor[float32, -0x{'f' * 9000}]", "cannot be negative"),
}


@pytest.mark.parametrize("case", HUGE)
def test_huge_annotations_are_refused(case):
    written, message = HUGE[case]
    [error] = check(f"from jaxtyping import Float\ndef f(x: {written}): ...  # E: shape-annotation")
    assert message in error.message
    assert len(error.message) < 120


def test_a_size_that_would_explode_is_unknown():
    size = "*".join(f"(a{i}+b{i}+1)" for i in range(40))
    check(f"def f(x: Tensor[float32, '{size}']):\n    reveal_type(x)  # R: Tensor[float32, Any]")


def test_a_huge_annotation_that_is_not_about_shapes_is_no_error():
    assert read(repr("a." * 900 + "a")) is ANYTHING
    assert not read(repr("int | " * 900 + "int")).shaped
