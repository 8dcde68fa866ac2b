"""Each call of an operator is recorded once, whatever shortcuts the run took."""

from textwrap import dedent

from marks import HEADER

from shapecheck._engine.driver.module_check import ModuleCheck
from shapecheck._engine.driver.session import Session, Unit


def outcomes(body):
    session = Session()
    source = session.source(Unit("case.py", "case", text=HEADER + dedent(body)))
    check = ModuleCheck(session.checker.modules, source)
    check.run()
    return [(call.label, call.outcome.name) for call in check.m.reporter.operators]


def test_each_outcome():
    assert outcomes("""
        def f(x: Tensor[float32, B, 4], y: torch.Tensor):
            x.relu(), x.view(2, -1, 4), y.tanh(), x.view(3)
    """) == [("relu", "PROVED"), ("view", "ASSUMED"), ("tanh", "UNKNOWN"), ("view", "FAILED")]


def test_the_rounds_of_a_loop_leave_one_record():
    assert outcomes("""
        def f(x: Tensor[float32, B], n: int):
            for _ in range(n):
                x = torch.cat([x, x])
    """) == [("cat", "PROVED")]


def test_a_memoised_call_plays_its_record_again():
    found = outcomes(f"""
        x = torch.ones(2)
        helper = lambda x: x{".relu()" * 25}
        helper(x), helper(x), helper(x)
    """)
    assert found.count(("relu", "PROVED")) == 75
