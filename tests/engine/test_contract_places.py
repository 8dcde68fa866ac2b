"""A contract holds wherever it is written."""

import sys

import pytest
from marks import check


def test_defaults():
    check("""
        from dataclasses import dataclass, field
        WRONG = torch.zeros(5)
        def a(*, x: Tensor[float32, 4] | None = WRONG): ...  # E: shape-arg
        def b(x: Tensor[float32, B], y: Tensor[float32, B] = WRONG): ...
        def c(z: Tensor[float32, 1] = None): ...
        @dataclass
        class State:
            x: Tensor[float32, 4] = field(default_factory=lambda: WRONG)  # E: shape-assign
    """)


def test_yields():
    check("""
        from collections.abc import AsyncIterator, Generator, Iterable, Iterator
        def a(x: Tensor[float32, B, 4]) -> Generator[Tensor[float32, B], None, None]:
            yield x[:, 0]
            yield x[0]  # E: shape-return
        def b(x: Tensor[float32, B, 4]) -> Iterable[Tensor[float32, 5]]:
            yield from x  # E: shape-return
        async def c() -> AsyncIterator[tuple[int, Tensor[float32, 4]]]:
            yield 1, torch.zeros(5)  # E: shape-return
        def d() -> Iterator[Tensor[float32, N]]:
            yield torch.zeros(5)
            yield torch.zeros(6)
        def e() -> Iterator[Tensor[float32, 4]]:
            return (torch.zeros(5) for _ in range(3))  # E: shape-return
        def f(rows: Iterator[Tensor[float32, N]]) -> None:
            reveal_type(next(rows))  # R: Tensor[float32, N]
        f(d())
    """)


def test_typed_dicts():
    check("""
        from typing import NotRequired, TypedDict
        class Sample(TypedDict):
            x: Tensor[float32, B, 4]
            y: NotRequired[Tensor[int64, B]]
            rest: NotRequired["list[Sample]"]
        def use(sample: Sample) -> Sample:
            return sample
        def change(sample: Sample) -> None:
            sample["x"] = sample["x"][:1]
            sample["x"] = sample["x"][0]  # E: shape-assign
        def maybe(a: bool) -> Sample | None:
            return {"x": torch.zeros(3, 5)} if a else None  # E: shape-return
        use({"x": torch.zeros(3, 4)})
        use({"x": torch.zeros(3, 4), "y": torch.arange(2)})  # E: shape-arg
        Sample(x=torch.zeros(4))  # E: shape-arg
        samples: list[Sample] = [dict(x=torch.zeros(4))]  # E: shape-assign
    """)


def test_callables():
    check("""
        from collections.abc import Callable
        Step = Callable[[Tensor[float32, B, 4]], Tensor[float32, B, 2]]
        def apply(step: Step, x: Tensor[float32, B, 4]) -> None:
            reveal_type(step(x))  # R: Tensor[float32, B, 2]
        def twice(step: Step | None) -> None:
            if step is not None:
                step(torch.zeros(7, 4))
                step(step(torch.zeros(3, 4)))  # E: shape-arg
        def hand_on(step: Step) -> None:
            apply(step, torch.zeros(3, 4))
        def keep(step: Step) -> None: ...
        def make() -> Step:
            return lambda x: x[:, :3]  # E: shape-return
        class Holder:
            def __init__(self, step: Step) -> None:
                self.step = step
            def run(self) -> None:
                self.step(torch.zeros(4))  # E: shape-arg
        keep(nn.Linear(4, 2))
        keep(nn.Linear(4, 3))  # E: shape-arg
        keep(lambda x: x)  # E: shape-arg
        keep(torch.relu if input() else print)
    """)


def test_loaders():
    check("""
        from torch.utils.data import DataLoader, Dataset, TensorDataset
        Loader = DataLoader[tuple[Tensor[float32, B, 4], Tensor[int64, B]]]
        def train(loader: Loader) -> None:
            print(len(loader.dataset))
            for step, (x, y) in enumerate(loader):
                reveal_type(x)  # R: Tensor[float32, B, 4]
        def first(data: Dataset[Tensor[float32, 4]]) -> Tensor[float32, 5]:
            return data[0]  # E: shape-return
        train(DataLoader(TensorDataset(torch.zeros(10, 4), torch.arange(10)), 3))
        train(DataLoader(TensorDataset(torch.zeros(10, 5), torch.arange(10)), 3))  # E: shape-arg
    """)


def test_attributes():
    check("""
        class Memory(nn.Module):
            keys: Tensor[float32, N, "{self.width}"]
            def __init__(self, width: int) -> None:
                super().__init__()
                self.width = width
                self.mean: Tensor[float32, 4] = torch.zeros(4)
                self.register_buffer("keys", torch.zeros(0, width))
            def add(self, key: Tensor[float32, B, "{self.width}"]) -> None:
                self.keys = torch.cat([self.keys, key])
            def reset(self) -> None:
                self.mean, other = torch.zeros(5), 1  # E: shape-assign
            def refill(self) -> None:
                self.register_buffer("keys", torch.zeros(3))  # E: shape-assign
            def read(self) -> None:
                reveal_type(self.mean)  # R: Tensor[float32, 4]
        Memory(8).keys = torch.zeros(2, 9)  # E: shape-assign
    """)


def test_aliases_with_type_variables():
    check("""
        from typing import Literal, TypeVar, TypeVarTuple
        D, H, W, T = TypeVar("D"), TypeVar("H"), TypeVar("W"), TypeVar("T")
        Rest = TypeVarTuple("Rest")
        Grid = Tensor[D, H, "W + 1", W]
        Square = Grid[float32, W, W]
        Rows = Tensor[float32, *Rest, W]
        Pair = tuple[T, T]
        def f(a: "Grid[int64, B, Literal[3]]", b: "Square[2]", c: "Rows[B, 2, 'k']",
              d: "Rows[..., 3]", e: "Pair[Square[Any]]", g: Square):
            reveal_type(a)  # R: Tensor[int64, B, 4, 3]
            reveal_type(b)  # R: Tensor[float32, 2, 3, 2]
            reveal_type(c)  # R: Tensor[float32, B, 2, k]
            reveal_type(d)  # R: Tensor[float32, ..., 3]
            reveal_type(e[1])  # R: Tensor[float32, Any, Any, Any]
            reveal_type(g)  # R: Tensor[float32, W, W + 1, W]
    """)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the type statement")
def test_aliases_with_parameters():
    check("""
        type Vec[N] = Tensor[float32, N]
        type Flipped[D, H, W] = Tensor[D, W, H] | None
        type Batch[*S] = list[Tensor[float32, B, *S]]
        type Loop[T] = tuple[Loop[T], Loop[T], Vec[T]]
        def f(a: Vec[3], b: Flipped[int64, 2, N], c: Batch[2, 3], d: Loop[2]) -> Vec[4]:
            reveal_type(b.T)  # R: Tensor[int64, 2, N]
            reveal_type(c[0])  # R: Tensor[float32, B, 2, 3]
            return a  # E: shape-return
    """)


def test_a_size_that_names_nothing():
    errors = check("""
        from dataclasses import dataclass
        from nowhere import Base
        @dataclass
        class Config:
            width: int
        class Model(nn.Module):
            depth = 2
            def __init__(self, config: Config, width: int) -> None:
                super().__init__()
                self.config, self.size = config, width
            def build(self) -> None:
                self.later = 3
            @property
            def half(self) -> int:
                return self.size // 2
            def a(self, x: Tensor[float32, "{self.siez}"]): ...  # E: shape-annotation
            def b(self) -> Tensor[float32, "{self.config.widht} + 1"]: ...  # E: shape-annotation
            def c(self, x: Tensor[float32, "{size}"]): ...  # E: shape-annotation
            def d(self, x: Tensor[float32, "{self.later}", "{self.half}", "{self.depth}"]): ...
            def e(self, x: Tensor[float32, "{n}", "{len(k)}", "{LIMIT}"], n, k): ...
        class Open(Model, Base):
            def f(self, x: Tensor[float32, "{self.any}"]): ...
        class Mixin:
            def f(self, x: Tensor[float32, "{self.any}"]): ...
        class Dynamic(Model):
            def load(self, options):
                for name in options:
                    setattr(self, name, options[name])
            def f(self, x: Tensor[float32, "{self.any}"]): ...
        class Derived(Model, nn.Linear):
            def f(self, x: Tensor[float32, "{self.any}"]): ...
        LIMIT = 3
    """)
    assert errors[0].message.endswith("Model has no attribute siez; did you mean size?")
