"""Input data schemas: what they make, what is wrong with them, and writing them."""

import sys

import numpy as np
import pytest
import yaml

from shapecheck._tools.models.shape_strings import DTYPES

KEEP = """
seen = []
def one(x):
    seen.append(x)
def two(x: Tensor[float32, B, 3], mask: Tensor[float32, B] | None = None):
    seen.append((x, mask))
"""


@pytest.fixture(autouse=True)
def _model(cli):
    cli.model(KEEP)


def made(cli, target, *arguments):
    run = cli("verify", f"net.py:{target}", *arguments)
    assert run.status == 0, run.out + run.err
    return sys.modules["net"].seen


@pytest.mark.parametrize("name", DTYPES)
def test_the_default_data(cli, name):
    (x,) = made(cli, "one", cli.schema(f"inputs: [{{input_name: 0, shape: 4000x{name}}}]"))
    assert (str(x.dtype), x.shape) == (f"torch.{DTYPES[name]}", (4000,))
    limits = np.iinfo(DTYPES[name].name) if "i" in name else None
    low, high = (limits.min, limits.max) if limits else (0, 1) if name == "bool" else (-1, 1)
    values, margin = x.tolist(), (high - low) / 50
    assert low <= min(values) < low + margin and high - margin < max(values) <= high


@pytest.mark.parametrize(
    ("shape", "data", "values"),
    [
        ("99xsi8", "{random: {uniform: {min: -1, max: 1}}}", {-1, 0, 1}),
        ("99xui8", "{random: {uniform: {max: 1}}}", {0, 1}),
        ("9xf32", "{random: {uniform: {min: 1e3, max: 1.0e+3}}}", {1000}),
        ("f64", "{constant: 1.1}", {1.1}),
        ("2xf16", "{constant: -.inf}", {float("-inf")}),
        ("2xbool", "{constant: true}", {True}),
        ("ui64", "{constant: 18446744073709551615}", {2**64 - 1}),
        ("0xf32", "{random: }", set()),
    ],
)
def test_chosen_data(cli, shape, data, values):
    schema = cli.schema(f"inputs: [{{input_name: x, shape: {shape}, data: {data}}}]")
    assert set(made(cli, "one", schema)[0].flatten().tolist()) == values


def test_which_inputs_are_generated(cli):
    ((x, mask),) = made(cli, "two", "--dim=B=2")
    assert (x.shape, mask.shape) == ((2, 3), (2,))
    ((again, mask),) = made(cli, "two", "--dim=B=2", cli.schema("inputs: [{input_name: x}]"))
    assert mask is None and again.equal(x)
    run = cli("verify", "net.py:two", cli.schema("inputs: [{input_name: 1, shape: 2xf32}]"))
    assert run.status == 2 and 'input "x": input_name: it has no default' in run.err


def test_a_file_of_samples_beside_the_schema(cli):
    (cli.folder / "my dätä").mkdir()
    samples = np.asfortranarray(np.arange(24, dtype=">f4").reshape(4, 2, 3))
    np.save("my dätä/x.npy", samples)
    text = """
        inputs:
          - input_name: x
            shape: ?x3xf32
            data: {file: {path: x.npy}}
          - input_name: mask
    """
    seen = made(cli, "two", cli.schema(text, "my dätä/in.yaml"))
    assert [x.tolist() for x, _ in seen] == samples.tolist()
    assert {mask.shape for _, mask in seen} == {(2,)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (np.zeros((2, 3), "f4"), "each is float32[3], not float32[?, 3]"),
        (np.zeros((1, 2, 3)), "each is float64[2, 3]"),
        (np.zeros((0, 2, 3), "f4"), "has no samples"),
        (np.zeros((3, 2, 3), "f4"), 'it has 2 samples, but "x" has 3'),
        (np.array([{}]), "not a .npy file of numbers"),
        (np.array(["a"]), "not a tensor's dtype"),
        (b"", "not a .npy file"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (None, "cannot read x.npy"),
    ],
)
def test_bad_files(cli, content, message):
    np.save("mask.npy", np.zeros((2, 2), "f4"))
    if isinstance(content, bytes):
        (cli.folder / "x.npy").write_bytes(content)
    elif content is not None:
        np.save("x.npy", content)
    schema = cli.schema("""
        inputs:
          - {input_name: x, shape: "?x3xf32", data: {file: {path: x.npy}}}
          - {input_name: mask, data: {file: {path: mask.npy}}}
    """)
    run = cli("verify", "net.py:two", schema)
    assert run.status == 2 and ": data.file.path: " in run.err and message in run.err


def test_every_mistake_is_reported_with_its_input_and_key(cli):
    cli.model("def f(a: Tensor[float32, 2], b, c, d, e, g, h): ...")
    schema = cli.schema("""
        version: 2
        inputs:
          - {input_name: a, shape: 3xf32, shpae: 2xf32}
          - {input_name: b, shape: 2xfloat, data: {constant: many}}
          - {input_name: c, shape: 2xsi8, compile_shape: 3xsi8, data: {constant: 300}}
          - {input_name: 3, shape: 2xf32, data: {random: {uniform: {min: 2, max: 1}, normal: }}}
          - {input_name: e, shape: "?xf32"}
          - {input_name: g, shape: f32, shape: f32, data: {constant: 1, file: x.npy}}
          - {input_name: h}
          - {input_name: 0}
          - {input_name: 7}
          - {shape: f32}
    """)
    run = cli("verify", "net.py:f", schema)
    assert run.status == 2
    assert sorted(": ".join(line.split(": ")[1:3]) for line in run.err.splitlines()) == [
        "entry 10: input_name",
        'input "0": input_name',
        'input "3": data.random.normal',
        'input "3": data.random.uniform',
        'input "7": input_name',
        'input "a": shape',
        'input "a": shpae',
        'input "b": data.constant',
        'input "b": shape',
        'input "c": compile_shape',
        'input "c": data.constant',
        'input "e": shape',
        'input "g": data',
        'input "g": data.file',
        'input "g": shape',
        'input "h": shape',
        "version: unknown key; expected one of",
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"- x",
        b"inputs: {a: b}",
        b"inputs: [x, [y], ~]",
        b"inputs:\n\t- input_name: x",
        b"inputs: &a [*a]",
        b"inputs: [{input_name: !!int x}]",
        b"inputs: [{input_name: \xe9}]",
        b"inputs: !!python/object/apply:os.mkdir [made]",
    ],
    ids=lambda content: repr(content[:30]),
)
def test_what_is_no_schema(cli, content):
    (cli.folder / "in.yaml").write_bytes(content)
    run = cli("summary", "net.py:two", "--schema=in.yaml")
    assert run.status == 2 and run.err.startswith("in.yaml: ")
    assert not (cli.folder / "made").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_users_save_them(cli, encoding):
    cli.model("def f(on, größe): return on")
    text = "inputs:\r\n- &a {input_name: on, shape: 2xf32}\r\n- {<<: *a, input_name: größe}\r\n"
    (cli.folder / "in.yaml").write_bytes(text.encode(encoding))
    inputs = cli.json("export", "net.py:f", "--schema=in.yaml")["inputs"]
    assert [(each["name"], each["shape"]) for each in inputs] == [("on", [2]), ("größe", [2])]


def test_a_written_schema_has_sizes_that_work_and_reads_back(cli):
    cli.model("""
        H = Dim("H")
        def f(no: Tensor[Floating, B, 2, H], null: Tensor[int64, B]):
            assert no.shape[2] % 4 == 0
            return nn.Conv1d(2, 1, 5)(no), nn.Embedding(7, 2)(null)
    """)
    written = cli("export", "net.py:f", "--format=schema", "--dim=B=3").out
    rows = {"random": {"uniform": {"min": 0, "max": 6}}}
    assert yaml.safe_load(written)["inputs"] == [
        {"input_name": "no", "shape": "3x2x8xf32", "compile_shape": "?x2x?xf32"},
        {"input_name": "null", "shape": "3xsi64", "compile_shape": "?xsi64", "data": rows},
    ]
    assert cli("export", "net.py:f", "--format=schema", cli.schema(written)).out == written
    assert cli("verify", "net.py:f", "--schema=in.yaml").status == 0
