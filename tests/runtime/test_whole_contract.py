"""No part of a signature that `checked` accepts goes unchecked."""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass, field
from decimal import Decimal
from itertools import product
from types import SimpleNamespace
from typing import Any, NewType, TypedDict, TypeVar, Unpack  # noqa: F401

import pytest
import torch
from jaxtyping import Float, jaxtyped
from typing_extensions import ReadOnly

from shapecheck import Dim, ShapeCheckError, Tensor, checked, dynamic_shapes, float32

B, T, S = Dim("B"), Dim("T", max=64), Dim("S", max=64)
THREE = torch.zeros(3)


def test_min_outside_quotes():
    @checked
    def head(x: Tensor[float32, B, 4], count) -> Tensor[float32, min(B, 8), 4]:
        return x[:count]

    head(torch.zeros(20, 4), 8)
    with pytest.raises(ShapeCheckError):
        head(torch.zeros(20, 4), 9)


def test_any_sequence():
    @checked
    def take(rows: Sequence[Tensor[float32, B]]): ...

    take(deque([THREE, THREE]))
    with pytest.raises(ShapeCheckError):
        take(deque([THREE, torch.zeros(2)]))


def test_defaults():
    @checked
    def add(x: Tensor[float32, B], y: Tensor[float32, B] = THREE): ...

    add(THREE)
    with pytest.raises(ShapeCheckError):
        add(torch.zeros(4))


def test_one_example_for_two_shapes():
    class Attend(torch.nn.Module):
        def forward(self, q: Tensor[float32, B, T], k: Tensor[float32, B, S]): ...

    x = torch.ones(2, 5)
    assert dynamic_shapes(Attend(), (x, x.clone()))
    with pytest.raises(ShapeCheckError, match="clone"):
        dynamic_shapes(Attend(), (x, x))


def test_a_power():
    @checked
    def square(x: Float[torch.Tensor, "n"], size) -> Float[torch.Tensor, "n**2"]:  # noqa: F821
        return torch.zeros(size)

    square(THREE, 9)
    with pytest.raises(ShapeCheckError):
        square(THREE, 3)


@pytest.mark.parametrize("runs", [*product(["*b", "*#b"], repeat=3)], ids=" ".join)
def test_runs_broadcast_as_in_jaxtyping(runs):
    def take(x, y, z): ...

    hints = [Float[torch.Tensor, f"{run} n"] for run in runs]
    take.__annotations__ = dict(zip("xyz", hints, strict=True))
    take = checked(take)
    for shapes in product([(), (1,), (2,), (4,), (4, 1), (1, 2), (4, 2)], repeat=3):
        tensors = [torch.zeros(*shape, 3) for shape in shapes]
        with jaxtyped("context"):
            fits = all(map(isinstance, tensors, hints))
        if fits:
            take(*tensors)
        else:
            with pytest.raises(ShapeCheckError, match=r"\*#?b"):
                take(*tensors)


Row = Tensor[float32, 3]
Rows = Iterator[Row]


class Batch(TypedDict):
    row: Row


def checker_of(annotation):
    def take(x): ...

    take.__annotations__ = {"x": annotation}
    return checked(take)


@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [
        (Row, THREE, THREE.to(torch.float8_e5m2)),
        (NewType("Own", Row), THREE, THREE[1:]),
        (TypeVar("Bounded", bound=Row), THREE, THREE[1:]),
        (Batch, OrderedDict(row=THREE), OrderedDict(row=THREE[1:])),
    ],
)
def test_less_usual_spellings(annotation, good, bad):
    checker_of(annotation)(good)
    with pytest.raises(ShapeCheckError):
        checker_of(annotation)(bad)


@pytest.mark.filterwarnings("error")
def test_a_shape_that_is_not_read_gives_a_warning():
    checker_of(type[Batch])(Batch)
    with pytest.warns(UserWarning, match="is not read"):
        checker_of(dict[Row, int])({})


def test_fields_that_a_dataclass_makes_itself():
    @checked
    @dataclass
    class State:
        seed: InitVar[Row]
        width: int = 3
        mean: Tensor[float32, "{width}"] = field(default_factory=THREE.clone)
        later: Row = field(init=False, default=None)

    State(THREE)
    with pytest.raises(ShapeCheckError, match='field "mean"'):
        State(THREE, 4)
    with pytest.raises(ShapeCheckError, match='field "seed"'):
        State(THREE[1:])


def test_a_generator_with_an_alias():
    @checked
    def rows() -> "Rows | None":
        yield THREE[1:]

    with pytest.raises(ShapeCheckError):
        next(rows())


def test_a_bound_method():
    class Head:
        width = 3

        def take(self, x: Tensor[float32, "{self.width}"]): ...  # noqa: F821

    checked(Head().take)(THREE)
    with pytest.raises(ShapeCheckError, match="is 3, not 2"):
        checked(Head().take)(THREE[1:])


TWO = THREE[1:]
Many = tuple[Row, ...]
Sized = Tensor[float32, "{len(x)}"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [
        (deque[Row], deque([THREE]), deque([TWO])),
        (set[Row], {THREE}, {TWO}),
        (defaultdict[str, Row], defaultdict(list, a=THREE), defaultdict(list, a=TWO)),
        (TypedDict("Fixed", {"row": ReadOnly[Row]}), {"row": THREE}, {"row": TWO}),
        (tuple[int, *Many], (1, THREE, THREE), (1, THREE, TWO)),
        ("tuple[*Many, int]", (1,), (TWO, 1)),
        ("list[tuple[Row, Unpack[tuple[int, ...]]]]", [(THREE, 1, 2)], [()]),
        (tuple[Row, *Many], (THREE, THREE), (TWO, THREE)),
        (tuple[int, *tuple[Row, int]], (1, THREE, 2), (1, TWO, 2)),
        (tuple[int, *tuple[Sized, ...]], (1, TWO), (1, THREE)),
        (Float[Any, "3"], THREE.numpy(), TWO),
        ("Float[Any, '3']", SimpleNamespace(shape=(3,), dtype="float32"), THREE.long()),
        (Iterable[Row], torch.zeros(2, 3), torch.zeros(3, 2)),
        (Tensor[float32, Dim("N", min=1)], THREE, THREE[:0]),
    ],
)
def test_containers_and_any_array(annotation, good, bad):
    checker_of(annotation)(good)
    with pytest.raises(ShapeCheckError):
        checker_of(annotation)(bad)


@dataclass
class Link:
    row: Row
    rest: "Link | None" = None


@pytest.mark.parametrize(
    ("annotation", "value", "words"),
    [
        (Callable[[], Row], print, "running it"),
        (list[Rows], [], "running it"),
        (torch.utils.data.DataLoader[Row], [], "is not read"),
        (Iterable[Row], iter([]), "use it up"),
        (Link, Link(THREE), "Link inside itself"),
        (Tensor[float32, B * B], THREE, "what B is"),
        (Float[torch.Tensor, "2**n"], THREE, "read as Any"),
        (Float[Decimal, "n"], THREE, "array class"),
        (Tensor[float32, "{x.numel()}"], THREE, "calls something"),
        (Tensor[float32, min(B, 8)], THREE, "in quotes"),
    ],
)
def test_what_cannot_be_enforced_gives_a_warning(annotation, value, words):
    with pytest.warns(UserWarning, match=f"shapecheck cannot check.*{words}") as caught:
        checker_of(annotation)(value)
    assert {warning.filename for warning in caught} == {__file__}


def test_a_dataclass_with_its_own_init():
    @checked
    @dataclass
    class State:
        row: Row

        def __init__(self, row):
            self.row = torch.zeros(row)

    State(3)
    with pytest.raises(ShapeCheckError, match='field "row"'):
        State(4)
