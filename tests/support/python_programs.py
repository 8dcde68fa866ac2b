"""Grows random Python programs that really run, and compares the checker with each real run.

A program is a few variables of each kind, and statements drawn from `GRAMMAR` that read and change
them. A statement is kept if the program still runs. After each, sizes that depend on the state are
revealed. Run this file for a long search, which prints each faulty program cut down to its cause:

    python tests/support/python_programs.py FIRST_SEED COUNT
"""

import bisect
import itertools
import multiprocessing
import random
import re
import signal
import sys
import warnings
from collections import Counter
from textwrap import indent

from marks import shared_session

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Unit

IMPORTS = """\
import collections, contextlib, copy, functools, itertools, torch
from torch import nn
Z = torch.zeros
"""
SETUP = """\
class A:
    k = 2
    shared = [3]
    def __init__(self, n): self.n = n; self.items = [n]
    def size(self): return self.n + self.k
    def grow(self, by=1): self.n += by; return self.n
    @property
    def p(self): return self.n + 1
    @p.setter
    def p(self, value): self.n = value
    @classmethod
    def make(cls): return cls(cls.k)
class B(A):
    def size(self): return super().size() + 1
n0, n1 = 2, 3
l0, l1 = [2, 3], [4, 5, 2]
d0, d1 = {"a": 2}, {"a": 3, "b": 4}
o0, o1 = A(4), B(5)
i0, i1 = iter([2, 3, 4, 5]), iter(l1)
t0, t1 = Z(2, 3), Z(4)
net = nn.Sequential(nn.Linear(2, 3), nn.ReLU(), nn.Linear(3, 4))
f0, f1 = (lambda x=2: x), (lambda x=3: x + n0)
def g0(xs): yield from xs
def c0(x): return contextlib.nullcontext(x)
yes, no = bool(torch.ones(1).exp().sum() > 0), bool(torch.ones(1).exp().sum() < 0)
# Known only to the real run.
x = 2
"""
VARIABLES = "n0, n1, l0, l1, d0, d1, o0, o1, i0, i1, t0, t1, net"
STATE = [
    "Z(n0, n1, o0.n, o1.n, o0.k, o1.k, A.k, B.k)",
    "Z(len(l0), len(l1), sum(l0), sum(l1), sum(o0.items), sum(A.shared), sum(B.shared))",
    "Z(len(d0), len(d1), d0.get('a', 1), d1.get('a', 1), d0.get('b', 1), d1.get('c', 1))",
    "Z(t0.dim(), t1.dim(), len(t0), len(t1), len(net), getattr(o0, 'extra', 1))",
]
# `<kind>` is one of that kind's forms. `;` starts a line, and a `<block>` is indented. The forms
# that come first in a kind nest least.
GRAMMAR = {
    "k": "2 | 3 | 4 | 5",
    "n": "n0 | n1",
    "l": "l0 | l1 | l0 | l1 | <o>.items | <C>.shared",
    "d": "d0 | d1",
    "key": "'a' | 'a' | 'b' | 'c'",
    "o": "o0 | o1",
    "C": "A | B",
    "i": "i0 | i1",
    "t": "t0 | t1",
    "f": "f0 | f1",
    "place": "<n> | <o>.n | <n> | <o>.k | <C>.k | <o>.p | <l>[0] | <l>[-1] | <d>[<key>]",
    "state": """<place> | <place> | <place> | len(<l>) | len(<d>) | <o>.size() | <t>.dim()
        | sum(<l>) | len(<t>) | <d>.get(<key>, 7) | len(net) | getattr(<o>, 'extra', 6)""",
    "int": """<k> | x | <state> | <state> | <state> | <f>() | <f>(<int>) | <o>.grow() | next(<i>)
        | next(<iter>, <k>) | <l>.pop() | (<int> if <test> else <int>) | <int> + <k>
        | sum(<iter>) | len(list(<iter>)) | max(<iter>, default=2) | <d>.setdefault(<key>, <int>)
        | <d>.pop(<key>, <k>) | len(Z(x).view(<k>)) | (<l>.append(<k>) or <int>)""",
    "test": """yes | no | x > <k> | <int> > <k> | <key> in <d> | <k> in <iter> | <l> is <l>
        | any(<int> > 2 for x in <iter>) | all(<int> < 4 for x in <iter>) | <o> is <o>
        | isinstance(<o>, B) | (<test> and <test>) | (<test> or <test>) | hasattr(<o>, 'extra')""",
    "source": "<l> | <i> | (2, 3, 4) | range(2, <k>) | <iter> | <iter> | <d>.values()",
    "iter": """<i> | iter(<l>) | g0(<source>) | g0(<source>) | (<int> for x in <source>)
        | (x for x in <source> if <test>) | map(<f>, <source>) | reversed(<l>)
        | filter(lambda x: <test>, <source>) | itertools.islice(<source>, 2)
        | (x + y for x, y in zip(<source>, <source>)) | (x + y for y, x in enumerate(<source>))
        | itertools.chain(<source>, <source>) | itertools.accumulate(<source>)
        | itertools.takewhile(lambda x: x < 4, <source>)""",
    "list": """<l> | [<int>, <int>] | list(<iter>) | <l>[:] | <l> + [<int>] | copy.copy(<l>)
        | [<int> for x in <source>] | (<list> if <test> else <list>) | [*<iter>, <k>]""",
    "object": """<o> | <C>(<int>) | <C>.make() | copy.copy(<o>) | copy.deepcopy(<o>)
        | (<object> if <test> else <object>)""",
    "layer": """nn.ReLU() | nn.Linear(4, <k>) | nn.Linear(<k>, 4) | nn.Linear(3, <k>) | net[-1]
        | nn.Linear(net[-1].out_features, <k>) | nn.Sequential(<layer>, <layer>)""",
    "surgery": """net.append(<layer>) | net[-1] = <layer> | del net[-1] | net[1] = <layer>
        | net = net[:-1] | net.insert(1, <layer>) | net.add_module('head', <layer>) | net.pop(-1)
        | net.head = <layer> | del net.head | net = nn.Sequential(*net, <layer>) | del net[1]
        | net = copy.deepcopy(net) | net.extend([<layer>]) | setattr(net, '2', <layer>)
        | net = nn.Sequential(*list(net.children())[:-1]) | net += nn.Sequential(<layer>)""",
    "simple": """<place> = <k> | <place> += 1 | <place> = <int> | <place> = <int> | <f>(<int>)
        | <l>.append(<int>) | <l> = <list> | <l> += [<int>] | <l>.extend(list(<iter>)) | <test>
        | <l>.insert(0, <int>) | <l>.reverse() | del <l>[0] | <l>[:] = <list> | <o> = <object>
        | <i> = <iter> | <i> = <iter> | next(<i>, 2) | <d> = <d> | <d> = dict(<d>, c=<int>)
        | <d>.update(b=<int>) | del <d>[<key>] | <o>.extra = <int> | del <o>.k | del B.k
        | <place>, <place> = <int>, <int> | <t> = <t> | <t> = Z(<int>) | <t>.unsqueeze_(0)
        | <t> = <t> if <test> else <t> | <surgery> | <surgery> | <i>.close()
        | vars(<o>)['n'] = <int> | <d> = <d> if <test> else {'a': <k>}
        | <f>.__defaults__ = (<k>,)""",
    "failure": """raise ValueError | Z(x).view(<k>) | raise KeyError | <f>(<int>) | <d>[<key>]
        | raise StopIteration""",
    "caught": "Exception | Exception | ValueError | (KeyError, RuntimeError)",
    "exit": "break | continue",
    "statement": """<simple> | <simple> | <simple> | <simple> | <simple> | <simple> | <simple>
        | if <test>:<block> | if <test>:<block>;else:<block> | for x in <source>:<block>
        | for x in <source>:<block>;    if <test>: <exit><block>
        | for x in <source>:;    if <test>: break<block>;else:<block>
        | try:<block>;    if <test>: <failure><block>;except <caught>:<block>
        | try:<block>;    <failure><block>;except <caught>:;    pass;else:<block>
        | try:<block>;finally:<block> | try:<block>;    if <test>: <failure>;finally:<block>
        | with c0(<int>) as x:<block> | with c0(<int>):<block>;    if <test>: <failure>
        | with contextlib.suppress(<caught>):<block>;    <failure><block>""",
    "body": ";    <outer><block>",
    "definition": """def <f>(x=<int>):<body>;    return <int> | <f> = lambda x=<int>: <int>
        | def <f>(x=2, seen=[]):;    seen.append(x);    return len(seen) + <int>
        | def <f>(x=2):<body>;    if <test>: <failure><block>;    return <int>
        | def <f>(x=2):;    <outer>;    Z(1);    try: return <int>;    finally: <simple>
        | @functools.cache;def <f>(x=2):<body>;    return <int>
        | <f> = functools.partial(lambda y, x=2: y + <int>, <int>) | <f> = <o>.grow
        | def counter(n):;    def step(x=1):;        nonlocal n;        n += x;        return n
          ;    return step;<f> = counter(<int>)
        | <f> = [lambda x=2: y for y in (3, 4)][0]
        | def g0(xs):;    <outer>;    for x in xs:;        <simple>;        yield <int>
        | def g0(xs, x=2):<body>;    yield <int><block>;    yield from xs<block>
        | def g0(xs, x=2):;    <outer>;    try: yield from xs;    except KeyError: <simple>
        | def g0(xs):;    for x in xs:;        if x > <k>: raise ValueError;        yield <int>
        | @contextlib.contextmanager;def c0(x):<body>;    yield <int><block>
        | @contextlib.contextmanager;def c0(x):<body>;    try: yield x;    finally: <simple>
        | class c0:;    def __init__(self, x): self.x = x;    def __enter__(self): return self.x
          ;    def __exit__(self, kind, error, trace):;        <outer>;        <simple>
        | class B(A):;    k = <int>;    def grow(self, x=2): return super().grow(<int>)
        | class B(A):;    def __init__(self, x): super().__init__(<int>);    shared = <list>
        | class B(A):;    def __getattribute__(self, name):
          ;        return <k> if name == 'k' else super().__getattribute__(name)
        | A.size = lambda self, x=2: self.n + <int>""",
    "probe": "Z(<int>) | Z(<f>(), <state>) | Z(<state>, <int>) | net(Z(2)) | <t> | Z(2, *<iter>)",
}
FORMS = {
    kind: [form.strip() for form in re.sub(r"\n *;", ";", forms).split("|")]
    for kind, forms in GRAMMAR.items()
}
_MAX_DEPTH, _MAX_LINES_RUN, _MAX_SIZE, _MAX_SECONDS = 4, 2000, 2000, 2


def expander(rng):
    """Each program draws on a few forms of each kind, so that they meet often."""
    chosen = {
        kind: rng.sample(forms, max(len(forms) // 3, 2) if forms[1:] else 1)
        for kind, forms in FORMS.items()
    }

    def expand(kind, depth=0):
        if kind == "outer":
            return "<outer>"
        if kind == "block":
            lines = expand("simple" if rng.random() < 0.7 else "statement", depth).split(";")
            return "".join(f";    {line}" for line in lines)
        forms = FORMS[kind][:3] if depth > _MAX_DEPTH else chosen[kind]
        return re.sub(r"<(\w+)>", lambda hole: expand(hole[1], depth + 1), rng.choice(forms))

    return expand


def source_of(steps, in_function):
    """The variables are a module's globals, or the locals of a function."""
    body = SETUP + "".join(step.replace(";", "\n") + "\n" for step in steps)
    body = body.replace("<outer>", f"{'nonlocal' if in_function else 'global'} {VARIABLES}")
    return IMPORTS + (f"def main():\n{indent(body, '    ')}main()\n" if in_function else body)


def real_shapes(source):
    """The shape revealed on each line, or None if the program fails or does not end."""
    shapes, stops, sliced = {}, [], []
    lines, calls = iter(range(_MAX_LINES_RUN)), iter(range(_MAX_LINES_RUN))

    def reveal_type(tensor):
        shapes[sys._getframe(1).f_lineno] = tuple(tensor.shape)

    def stop():
        # Raising ends the tracing, and a `finally` or a closing generator may run on for ever.
        stops.append(signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01))
        raise KeyboardInterrupt

    def interrupt(number, frame):
        if frame.f_code.co_filename == "case.py":
            stop()

    def trace(frame, event, argument):
        if frame.f_code.co_filename != "case.py":
            return None
        return stop() if next(lines, None) is None else trace

    # A list or a size that doubles at each line would fill the memory long before the last.
    def short_list(items):
        made = list(items)
        return stop() if len(made) > _MAX_SIZE else made

    # An overflow of the stack ends the tracing too, and each `finally` may then overflow it again.
    def count_call():
        if stops or next(calls, None) is None:
            stop()

    def small_zeros(*sizes):
        if len(sizes) > 2:
            return zeros(()).expand(sizes)
        return stop() if any(type(n) is int and n > _MAX_SIZE for n in sizes) else zeros(sizes)

    # CPython's `islice` frees a generator that is still running if that one takes from it, too.
    def islice(items, count):
        sliced.append(iter(items))
        return itertools.islice(sliced[-1], count)

    scope = {"reveal_type": reveal_type, "list": short_list}
    scope |= {"count_call": count_call, "islice": islice}
    source = source.replace(VARIABLES, f"{VARIABLES}; count_call()")
    source, outer = source.replace("itertools.islice", "islice"), sys.gettrace()
    exec(IMPORTS, scope)
    zeros, scope["Z"] = scope["Z"], small_zeros
    signal.signal(signal.SIGVTALRM, interrupt)
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(source.replace("Z = torch.zeros", ""), "case.py", "exec")
            signal.setitimer(signal.ITIMER_VIRTUAL, _MAX_SECONDS, 0.01)
            sys.settrace(trace)
            exec(code, scope)
    except (Exception, KeyboardInterrupt):
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        sys.settrace(outer)
    return None if stops else shapes


def grow(seed):
    rng, steps = random.Random(seed), []
    expand = expander(rng)
    for kind in ["definition"] * 2 + ["statement"] * 5 + ["definition", "statement", "simple"]:
        shown = [*rng.sample(STATE, 2), expand("probe", 1)]
        probes = [f"reveal_type({probe})" for probe in shown]
        step = expand(kind)
        for added in ([step, *probes], [step]):
            if real_shapes(source_of(steps + added, seed % 2)) is not None:
                steps += added
                break
    return steps


def admits(revealed, shape):
    parts = re.fullmatch(r"Tensor\[\w+((?:, [^,]+)*)\]", revealed)
    if parts is None or "|" in revealed or "(" in revealed:
        return True
    dims = parts[1].split(", ")[1:]
    if "..." in dims:
        dims[dims.index("...") : dims.index("...") + 1] = ["Any"] * (len(shape) - len(dims) + 1)
    pairs = zip(dims, shape, strict=False)
    return len(dims) == len(shape) and all(not dim.isdigit() or int(dim) == n for dim, n in pairs)


def judge(session, source):
    """What the checker gets wrong, and how many shapes it gets exactly, of how many."""
    shapes = real_shapes(source)
    if shapes is None:
        return [], 0, 0
    report = session.check(Unit("case.py", "case", text=source))
    faults = [
        f"line {found.span.line}: {found.code}: {found.message}"
        for found in report.findings
        if CODES[found.code].on_by_default and not _is_off_this_run(source, found)
    ]
    shown = [(one, shapes[one.span.line]) for one in report.reveals if one.span.line in shapes]
    faults += [
        f"line {one.span.line}: {one.text} is really {shape}"
        for one, shape in shown
        if not admits(one.text, shape)
    ]
    exact = sum("Any" not in one.text and "..." not in one.text for one, _ in shown)
    return faults, exact, len(shapes)


def _is_off_this_run(source, found):
    """Whether an error is in code that is rightly checked, though this run does not reach it."""
    if found.code == "shape-internal":
        return False
    for values in ("True, True", "False, True", "False, False"):
        if (
            real_shapes(source.replace("# Known only to the real run.", f"yes, no = {values}"))
            is None
        ):
            return True
    lines = source.splitlines()
    line = start = found.span.line - 1
    margin = 4 if "def main" in source else 0
    while start and re.match(rf" {{{margin}}}( |else|except|finally)", lines[start]):
        start -= 1
    statement = "\n".join(lines[start : line + 1])
    return "view" in found.message and bool(re.search(r"\b(if|or|and|def|lambda)\b", statement))


def cut_down(session, steps, in_function):
    """`steps`, without the statements and lines that a fault does not need."""

    def is_faulty(some):
        return bool(judge(session, source_of(some, in_function))[0])

    def without_needless(parts):
        for index in reversed(range(len(parts))):
            fewer = parts[:index] + parts[index + 1 :]
            parts = fewer if is_faulty(fewer) else parts
        return parts

    end = bisect.bisect(range(len(steps)), False, key=lambda count: is_faulty(steps[:count]))
    fewer = [step for step in steps[: end - 1] if "reveal_type" not in step] + steps[end - 1 : end]
    steps = without_needless(fewer if is_faulty(fewer) else steps)
    return without_needless(";".join(steps).split(";"))


def _try_seed(seed):
    steps, session = grow(seed), shared_session()
    faults, right, shown = judge(session, source_of(steps, seed % 2))
    if faults:
        steps = cut_down(session, steps, seed % 2)
        fault = judge(session, source_of(steps, seed % 2))[0][0]
        print(f"# seed {seed}, {fault}", *steps, sep="\n", flush=True)
    return bool(faults), right, shown


def search(first, count):
    """Each program runs in another process, since a few take for ever to run or to check."""
    totals, pool = Counter(), multiprocessing.Pool(1)
    for seed in range(first, first + count):
        try:
            faulty, exact, shown = pool.apply_async(_try_seed, [seed]).get(timeout=60)
            totals.update(faulty=faulty, exact=exact, shown=shown)
        except multiprocessing.TimeoutError:
            pool.terminate()
            pool = multiprocessing.Pool(1)
            print(f"# seed {seed} was given up after a minute", flush=True)
        if (done := seed + 1 - first) % 100 == 0 or done == count:
            line = "# {faulty} of {done} are faulty; {exact} of {shown} shapes exact"
            print(line.format_map(Counter(totals, done=done)), flush=True)
    pool.terminate()
    return totals["faulty"]


if __name__ == "__main__":
    # Generators that are closed in a run which was cut short raise where nothing can catch it.
    sys.unraisablehook = lambda error: None
    sys.exit(bool(search(*map(int, sys.argv[1:]))))
