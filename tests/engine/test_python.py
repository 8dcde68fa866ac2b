"""The Python that model code is written in."""

from marks import check


def test_inheritance_properties_and_class_methods():
    check("""
        class Base(nn.Module):
            scale = 2
            def __init__(self, width):
                super().__init__()
                self.width = width
            @property
            def wide(self):
                return self.width * self.scale
            @classmethod
            def small(cls):
                return cls(4)
            @staticmethod
            def halve(n):
                return n // 2
        class Child(Base):
            scale = 3
            def __init__(self, width):
                super(Child, self).__init__(width + 1)
                self.layer = nn.Linear(self.halve(width), self.wide)
        reveal_type(Child.small().layer(torch.ones(7, 2)))  # R: Tensor[float32, 7, 15]
    """)


def test_closures_lambdas_partials_and_decorators():
    check("""
        import functools
        def twice(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function(function(*args, **kwargs), **kwargs)
            return wrapper
        @twice
        def grow(x, dim=0):
            return torch.cat([x, x], dim)
        def maker(n):
            return lambda m: torch.zeros(n, m)
        reveal_type(functools.partial(grow, dim=1)(maker(2)(3)))  # R: Tensor[float32, 2, 12]
    """)


def test_comprehensions_generators_and_dicts():
    check("""
        def widths(n):
            for i in range(n):
                yield 2**i
        parts = {f"p{w}": torch.ones(w, 3) for w in widths(4) if w != 2}
        reveal_type(torch.cat(list(parts.values())))  # R: Tensor[float32, 13, 3]
        reveal_type(sum(v.sum(0) for v in parts.values()))  # R: Tensor[float32, 3]
        reveal_type(parts.get("p2", parts["p8"]))  # R: Tensor[float32, 8, 3]
    """)


def test_records_enums_and_match():
    check("""
        import enum
        from dataclasses import dataclass, field, replace
        from typing import NamedTuple
        class Pool(enum.Enum):
            MEAN = "mean"
            FIRST = "first"
        class Out(NamedTuple):
            value: torch.Tensor
            count: int = 1
        @dataclass
        class Config:
            pool: Pool = Pool.MEAN
            sizes: list = field(default_factory=lambda: [2, 3, 4])
            def __post_init__(self):
                self.total = sum(self.sizes)
        def run(config):
            x = torch.ones(*config.sizes, config.total)
            match config.pool:
                case Pool.MEAN:
                    return Out(x.mean(1))
                case Pool.FIRST:
                    return Out(x[0], count=2)
        reveal_type(run(Config()).value)  # R: Tensor[float32, 2, 4, 9]
        reveal_type(run(replace(Config(), pool=Pool("first")))[0])  # R: Tensor[float32, 3, 4, 9]
    """)


def test_attributes_by_name_math_itertools_and_copy():
    check("""
        import copy, itertools, math
        from types import SimpleNamespace
        options = SimpleNamespace(sizes=(16, 8, 4))
        model = nn.Module()
        for i, (a, b) in enumerate(itertools.pairwise(options.sizes)):
            setattr(model, f"fc{i}", nn.Linear(a, b))
        other = copy.deepcopy(model)
        model.fc1 = nn.Linear(8, 1)
        x = getattr(other, "fc0")(torch.ones(math.ceil(7 / 2), math.prod((4, 4))))
        reveal_type(other.fc1(x))  # R: Tensor[float32, 4, 4]
        reveal_type(model.fc1(x))  # R: Tensor[float32, 4, 1]
    """)


def test_only_the_default_run_takes_an_option_for_its_default():
    check("""
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--width", type=int, default=3)
        args = parser.parse_args()
        def unused():
            reveal_type(nn.Linear(args.width, 2)(torch.ones(5, 4)))  # R: Tensor[float32, 5, 2]
        nn.Linear(args.width, 2)(torch.ones(5, 4))  # E: shape-mismatch
    """)


def test_unknown_code_may_change_what_it_is_given():
    check("""
        from nowhere import tweak
        sizes, x = [2, 3], torch.ones(2, 3)
        tweak(sizes, x)
        torch.ones(sizes) @ torch.ones(5, 5)
        reveal_type(x)  # R: Tensor[float32, 2, 3]
    """)


def test_a_change_in_place_reaches_every_name():
    check("""
        x = y = torch.ones(2, 3)
        y.unsqueeze_(0)
        reveal_type(x)  # R: Tensor[float32, 1, 2, 3]
    """)


def test_unpacking_a_shape():
    check("""
        def f(x: Tensor[float32, B, C, 4]):
            *front, last = x.shape
            reveal_type(x.reshape(*front, last // 2, 2))  # R: Tensor[float32, B, C, 2, 2]
            b, c = x.shape  # E: shape-mismatch
    """)


def test_subclasses_of_containers_and_the_collections_module():
    check("""
        from collections import defaultdict, deque
        class Options(dict):
            __getattr__ = dict.__getitem__
        frames, seen = deque(maxlen=Options(stack=2).stack), defaultdict(list)
        for _ in range(5):
            frames.append(torch.ones(3))
            seen["all"].append(torch.ones(4))
        reveal_type(torch.stack(list(frames)))  # R: Tensor[float32, 2, 3]
        reveal_type(torch.stack(seen["all"]))  # R: Tensor[float32, 5, 4]
    """)


def test_registries_filled_by_decorators_and_subclass_hooks():
    check("""
        LAYERS = {}
        def register(cls):
            LAYERS[cls.__name__] = cls
            return cls
        @register
        class Dense(nn.Linear):
            def __init_subclass__(cls, key):
                LAYERS[key] = cls
        class Wide(Dense, key="wide"): ...
        x = LAYERS["Dense"](3, 4)(torch.ones(3))
        reveal_type(LAYERS["wide"](4, 5)(x))  # R: Tensor[float32, 5]
    """)


def test_descriptors_and_attribute_hooks():
    check("""
        import dataclasses
        class Doubled:
            def __set_name__(self, owner, name):
                self.name = "_" + name
            def __get__(self, instance, owner):
                return 2 * getattr(instance, self.name)
        @dataclasses.dataclass
        class Config:
            _width: int = 3
            width = Doubled()
            def __getattribute__(self, name):
                return super().__getattribute__("width" if name == "hidden" else name)
        sizes = Config().hidden, getattr(Config(), "depth", dataclasses.fields(Config)[0].default)
        reveal_type(torch.ones(sizes))  # R: Tensor[float32, 6, 3]
    """)


def test_patterns_of_mappings_and_classes():
    check("""
        def size(spec):
            match spec:
                case {"kind": "square", "side": side}:
                    return side * side
                case int(n) if n > 2:
                    return n
            return 1
        sizes = size({"kind": "square", "side": 2}), size(3), size({})
        reveal_type(torch.ones(sizes))  # R: Tensor[float32, 4, 3, 1]
    """)


def test_settings_that_are_overridden_by_name():
    check("""
        import json
        class Config:
            width = 2
        for key, value in json.loads(input()).items():
            setattr(Config, key, value)
        torch.ones(Config.width) + torch.ones(3)
        depth = 2
        exec(input())
        torch.ones(depth) + torch.ones(3)
    """)


def test_iterators_may_be_left_partly_used():
    check("""
        rows = iter([torch.ones(2)] * 4)
        torch.stack([a + b for a, b in zip(rows, rows)])
        def groups():
            held = []
            for _ in range(2):
                held.append(torch.ones(2))
                yield held
                held.clear()
        for group in groups():
            reveal_type(torch.stack(group))  # R: Tensor[float32, 1, 2]
    """)


def test_a_slice_of_a_shape_is_unpacked_like_a_shape():
    check("height, width = torch.ones(2, 3, 4, 5).shape[1:]  # E: shape-mismatch")


def test_a_view_of_an_unknown_batch_has_the_sizes_that_it_names():
    check("""
        def train(loader):
            for images in loader:
                nn.Linear(700, 2)(images.view(-1, 784))  # E: shape-mismatch
    """)


def test_a_progress_bar_passes_its_items_on():
    padding = "\n                draw(label)" * 40
    check(f"""
        from nowhere import configurable, draw
        class Bar:
            @configurable
            def __init__(self, items, label=""):{padding}
                self.items = items
            def __iter__(self):
                for item in self.items:
                    yield item
                    draw(self)
        for x in Bar([torch.ones(2)], label="training"):
            reveal_type(x)  # R: Tensor[float32, 2]
    """)


def test_a_window_from_a_random_position_has_its_full_size():
    check("""
        import random
        def batch(data: Tensor[int64, N]):
            starts = torch.randint(len(data) - 8, (32,))
            reveal_type(torch.stack([data[i : i + 8] for i in starts]))  # R: Tensor[int64, 32, 8]
        i, j = np.random.randint(35), random.randint(0, 35)
        reveal_type(torch.ones(43, 43)[i : i + 8, j : j + 8])  # R: Tensor[float32, 8, 8]
        reveal_type(torch.ones(40)[i : i + 8])  # R: Tensor[float32, Any]
    """)


def test_a_legacy_constructor_reads_a_size_as_a_shape():
    check("""
        x = torch.ones(2, 3)
        reveal_type(x.new(x.size()))  # R: Tensor[float32, 2, 3]
    """)


def test_a_tuple_of_one_int_is_not_taken_at_its_word():
    check("""
        def stem(patch: tuple[int]):
            return nn.Conv3d(3, 8, patch)(torch.ones(1, 3, 8, 8, 8))
    """)


def test_sizes_survive_arithmetic_on_small_tensors():
    check("""
        steps = torch.round(torch.log(torch.arange(1, 4) * 2.5) / 0.5)
        widths = torch.pow(2.0, steps).int()
        reveal_type(torch.ones(widths.tolist()))  # R: Tensor[float32, 4, 8, 16]
        reveal_type(torch.ones(torch.diff(widths).tolist()))  # R: Tensor[float32, 4, 8]
        np.ones((3, 3))[np.arange(4), 0]  # E: shape-mismatch
    """)


def test_the_type_of_none():
    check("reveal_type(isinstance(None, (int, type(None))))  # R: Literal[True]")


def test_a_schedule_of_rates_is_unrolled():
    check("""
        rates = np.linspace(0, 0.1, 11).tolist()
        model = nn.Sequential(*[nn.Conv1d(1, 1, 2) for _ in rates[2:7]])
        reveal_type(model(torch.ones(1, 9)))  # R: Tensor[float32, 1, 4]
    """)


def test_arrays_of_strings_objects_and_records():
    check("""
        names = np.array(["ab", "cd"])
        len(names[0]), names[1][:1], [len(name) for name in names]
        np.array([(1, (2, 3.0))], np.dtype([("x", int), ("y", float, 2)]))
        np.array([np.ones(2), np.ones(3)], dtype=np.dtype("O"))
    """)


def test_a_method_called_through_its_class():
    check("""
        reveal_type(torch.Tensor.view(torch.ones(6), 2, 3))  # R: Tensor[float32, 2, 3]
        class Masked(np.ndarray):
            def view(self):
                return np.ndarray.view(self)
    """)


def test_a_sentinel():
    check("""
        UNSET = object()
        def size(value=UNSET):
            return 2 if value is UNSET and not isinstance(value, str) else value
        reveal_type(torch.ones(size(), size(3)))  # R: Tensor[float32, 2, 3]
    """)


def test_the_vocabulary_of_a_long_text():
    check("""
        text = "a quick brown fox " * 10
        ids = {letter: i for i, letter in enumerate(sorted(set(text)))}
        data = torch.tensor([ids[letter] for letter in text])
        reveal_type(F.one_hot(data, len(ids)))  # R: Tensor[int64, 180, 14]
    """)
