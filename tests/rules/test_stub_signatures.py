"""The stubs against the signatures of the real libraries, and the page that lists them."""

import importlib
import inspect
from inspect import Parameter

from stub_index import MODULES, PAGE, REGENERATE, marks_of, names_in, page, public

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
# Every stub accepts `out`. A call that passes one of the others is rightly unknown.
UNMODELLED = {"out", "ndmax", "return_lse", "return_aux"}
# These share a stub with a class that names the parameter otherwise. By keyword it is unknown.
SHARED = {
    "torch.distributions.HalfCauchy.icdf",
    "torch.distributions.HalfNormal.icdf",
    "torch.nn.ParameterDict.update",
    "torch.nn.ParameterList.append",
    "torch.nn.ParameterList.extend",
    "torch.nn.Sequential.extend",
}
# Only their subclasses are built.
ABSTRACT = {"torch.nn.RNNBase.__init__", "torch.nn.RNNCellBase.__init__"}


def functions_of(module):
    """Each function and method of a stub as name, definition and the real callable."""
    library = importlib.import_module(module)
    for name, found in public(names_in(module)).items():
        real = getattr(library, name, None)
        if found.members is None:
            yield f"{module}.{name}", found, real
            continue
        for member, method in found.members.items():
            if member in ("__init__", "forward") or not member.startswith("_"):
                # Unbound, so that a class method has its first parameter as in the stub.
                real_method = getattr(real, member, None)
                yield (
                    f"{module}.{name}.{member}",
                    method,
                    getattr(real_method, "__func__", real_method),
                )


def differences(node, real, is_alone):
    """A stub may accept more than the real function, whose calls mypy checks."""
    parameters = list(inspect.signature(real).parameters.values())
    ordered = [arg.arg for arg in node.args.posonlyargs + node.args.args]
    for name, parameter in zip(
        ordered, [p for p in parameters if p.kind in POSITIONAL], strict=False
    ):
        if parameter.kind in NAMED and name not in (parameter.name, "self", "cls"):
            yield f"{name} stands in the place of {parameter.name}"
    # The many keywords of a ufunc may change the shape, so most are left out on purpose.
    if is_alone and not node.args.kwarg and type(real).__name__ != "ufunc":
        accepted = {*ordered, *[arg.arg for arg in node.args.kwonlyargs], *UNMODELLED, "self"}
        yield from (
            f"lacks {p.name}" for p in parameters if p.kind in NAMED and p.name not in accepted
        )


def has_signature(real):
    try:
        return bool(inspect.signature(real))
    except (TypeError, ValueError):
        return False


def test_parameters_have_their_real_names_and_order():
    problems, compared = [], 0
    for module in MODULES:
        for name, found, real in functions_of(module):
            nodes = [node for node in found.nodes if "property" not in marks_of(node)]
            if nodes and name not in SHARED | ABSTRACT and has_signature(real):
                compared += 1
                for node in nodes:
                    problems += [
                        f"{name}: {text}" for text in differences(node, real, len(nodes) == 1)
                    ]
    assert not problems
    assert compared > 1000


def test_the_reference_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), f"{PAGE.name} is stale. Run: {REGENERATE}"
