"""A call that does not fit a native is left unknown, and never reaches it."""

from importlib import import_module
from inspect import signature
from itertools import combinations

from marks import check

from shapecheck._engine.objects.externals import _accepts
from shapecheck._engine.state.registry import NATIVES, ON_DEMAND


def binds(function, count, keywords):
    try:
        signature(function).bind(*range(1 + count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def test_a_call_is_accepted_just_when_python_would_bind_it():
    import_module("shapecheck._engine.libraries")
    for module in list(ON_DEMAND.values()):
        import_module(module)
    for function in {native.run for native in NATIVES.values() if not native.is_raw}:
        parameters = list(signature(function).parameters.values())[1:]
        names = [*[p.name for p in parameters if p.kind is not p.POSITIONAL_ONLY], "other"]
        for keywords in [(), *combinations(names, 1), *combinations(names[-3:], 2)]:
            for count in range(4):
                assert _accepts(function, count, *keywords) == binds(function, count, keywords)


def test_a_method_of_property_may_be_given_something_else():
    check("""
        class Logged(property):
            pass
        def extend(other):
            property.setter(other, print)
            property.deleter(Logged(print), print)
            torch.ones(2).view(3)  # E: shape-mismatch
    """)
