"""Random Python programs that really run get no error, and no shape but the real one."""

from python_programs import grow, judge, source_of

from shapecheck._engine.driver.session import Session


def test_python_programs():
    session, exact, total = Session(), 0, 0
    for seed in range(40):
        source = source_of(grow(seed), in_function=seed % 2)
        faults, right, shown = judge(session, source)
        assert not faults, (seed, source)
        exact, total = exact + right, total + shown
    assert exact > total / 2
