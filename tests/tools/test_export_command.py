"""`shapecheck export --format json|c`."""

import re
import shutil
import subprocess

import pytest

from shapecheck._tools.models.shape_strings import DTYPES

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")


def output_of(cli, header, statements):
    (cli.folder / "contract.h").write_text(header, encoding="ascii")
    includes = '#include <stdio.h>\n#include "contract.h"\n#include "contract.h"\n'
    (cli.folder / "main.c").write_text(f"{includes}int main(void) {{ {statements} }}\n")
    flags = ["-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run(["gcc", *flags, "main.c", "-o", "main"], check=True)
    return subprocess.run(["./main"], check=True, capture_output=True).stdout.decode()


def test_the_json_contract(cli):
    cli.model("""
        import missing
        def f(x: Tensor[float32, B, 3]):
            return {"sum": x.sum(), "picked": x[x > 0], "lost": missing.f(x)}
    """)
    assert cli.json("export", "net.py:f") == {
        "inputs": [{"name": "x", "dtype": "float32", "shape": ["B", 3], "bytes": "12 * B"}],
        "outputs": [
            {"name": "sum", "dtype": "float32", "shape": [], "bytes": 4},
            {"name": "picked", "dtype": "float32", "shape": [None], "bytes": None},
            {"name": "lost", "dtype": None, "shape": None, "bytes": None},
        ],
        "peak_activation_bytes": None,
    }


@needs_gcc
def test_every_dtype_has_the_right_size_in_c(cli):
    names = ", ".join(f"a_{name}" for name in DTYPES)
    cli.model(f"def f({names}): return torch.fft.fft(a_f32), a_f64.sum(), a_bool[:0]")
    inputs = [f"--input=a_{name}=2x3x{name}" for name in DTYPES]
    header = cli("export", "net.py:f", "--format=c", *inputs).out
    stems = re.findall(r" (f_\w+)_t;", header)
    checks = [
        f"{{ long dims[] = {stem.upper()}_DIMS; long n = sizeof *buffers.{stem[2:]};"
        f" for (int i = 0; i < {stem.upper()}_RANK; i++) n *= dims[i];"
        f' printf("%ld=%d ", n, {stem.upper()}_BYTES); }}'
        for stem in stems
    ]
    printed = output_of(cli, header, "f_buffers buffers;" + "".join(checks))
    sizes = [6 * dtype.bits // 8 for dtype in DTYPES.values()] + [48, 8, 0]
    assert printed.split() == [f"{size}={size}" for size in sizes]
    assert f"#define F_PEAK_ACTIVATION_BYTES {sum(sizes)}\n" in header


@needs_gcc
def test_any_name_stays_text_and_gets_its_own_identifier(cli):
    keys = [
        "a b",
        "a_b",
        "A-B",
        "a_b_2",
        'q"\\',
        "x*/ y",
        "n\n#error",
        "t??/",
        "é1",
        "名",
        "前",
        "int",
    ]
    cli.model(f"def f(int: Tensor[float32, 1], _=0): return {{key: int for key in {keys}}}")
    expression = 'lambda x: f(x, "*/ %s")'
    header = cli("export", f"net.py:{expression}", "--format=c", "--input=x=1xf32").out
    macros = re.findall(r"#define (\w+_(?:NAME|TARGET)) ", header)
    printed = output_of(cli, header, "".join(f'printf("%s|", {name});' for name in macros))
    assert printed.split("|") == [expression, "x", *keys, ""]


def test_a_header_names_the_missing_sizes(cli):
    cli.model("def f(x: Tensor[float32, B, N], y: Tensor[Floating, 2]): return x[x > 0]")
    run = cli("export", "net.py:f", "--format=c", "--dim=B=2")
    assert (run.status, run.out) == (2, "")
    assert run.err.splitlines()[1:] == [
        '  input "x" lacks: N',
        '  input "y" lacks: the dtype',
        '  output "output" lacks: axis 0',
    ]
