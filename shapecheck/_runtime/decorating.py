"""`checked`: wraps a function so that each call is checked."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from types import FrameType, MethodType, ModuleType
from typing import Any, TypeVar, TypeVarTuple, get_origin

from shapecheck._notation import Shape, Size
from shapecheck._runtime.calls import Call
from shapecheck._runtime.contracts import Contract
from shapecheck._runtime.switch import DISABLED, is_tracing

# How many frames of other decorators may stand between ours and a function or its definition.
_MAX_FRAMES = 8
_NOTATION = (Size, Shape, TypeVar, TypeVarTuple, ModuleType, type, int)
_LIBRARIES = ("torch", "numpy.dtypes", "mlx.core", "typing", "typing_extensions")

_Start = Callable[[tuple[Any, ...], dict[str, Any]], Call]


def checked(target: Any, /) -> Any:
    """Check the shapes and dtypes that the annotations state, at each call."""
    if DISABLED:
        return target
    if isinstance(target, (staticmethod, classmethod)):
        return type(target)(checked(target.__func__))
    if isinstance(target, MethodType):
        return MethodType(checked(target.__func__), target.__self__)
    if isinstance(target, property) and target.fget:
        target = target.getter(checked(target.fget))
        return target.setter(checked(target.fset)) if target.fset else target
    if isinstance(target, type) and "__dataclass_fields__" in vars(target):
        record: Any = target
        record.__init__ = _wrap(record.__init__, _variables_around(target), record)
        return record
    if isinstance(target, type) or not inspect.isroutine(target) or not _has_code(target):
        name = getattr(target, "__name__", type(target).__name__)
        raise TypeError(
            f"checked takes a function or a dataclass, not {name}: "
            "put it on a method such as forward, or above @dataclass"
        )
    return _wrap(target, _variables_around(target))


def contract_of(function: Any) -> Contract:
    """That of a checked function also knows the local variables around its definition."""
    return getattr(function, "_shapecheck_contract", None) or Contract(function, {})


def _has_code(target: Any) -> bool:
    return hasattr(inspect.unwrap(target), "__code__")


def call_running_in(frame: FrameType) -> Call | None:
    """The checked call whose function `frame` runs.

    The stack says so for threads, generators and tasks alike, at no cost to a call.
    """
    outer = frame.f_back
    for _ in range(_MAX_FRAMES):
        if outer is None:
            break
        if outer.f_globals is globals():
            call: Call | None = outer.f_locals.get("call")
            return call if call and call.contract.code is frame.f_code else None
        outer = outer.f_back
    return None


def _variables_around(target: Any) -> dict[str, Any]:
    """The local variables that a string annotation may name. Python keeps none for it."""
    inner = inspect.unwrap(target)
    found: dict[str, Any] = {}
    frame: FrameType | None = sys._getframe(1)
    for _ in range(_MAX_FRAMES):
        if frame is None:
            break
        is_same_module = frame.f_globals.get("__name__") == inner.__module__
        if is_same_module and inner.__qualname__.startswith(f"{frame.f_code.co_qualname}."):
            found = {k: v for k, v in frame.f_locals.items() if _is_notation(v)} | found
            # Those of a class whose body is running, as in `class Net[D]`.
            found = {p.__name__: p for p in frame.f_locals.get("__type_params__", ())} | found
        frame = frame.f_back
    return found


def _is_notation(value: object) -> bool:
    """Data is left out, so that a function keeps no tensor alive."""
    kind = type(value)
    is_listed = kind.__module__ in _LIBRARIES and not hasattr(kind, "__len__")
    return isinstance(value, _NOTATION) or get_origin(value) is not None or is_listed


def _wrap(function: Any, local: dict[str, Any], record: type | None = None) -> Any:
    contract = Contract(function, local, record)

    # torch.compile cannot trace a dataclass's `__init__` whose closure holds more than functions.
    def start(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        return Call(contract, args, kwargs)

    wrapper: Any
    if inspect.iscoroutinefunction(function):
        wrapper = _coroutine(function, start)
    elif inspect.isgeneratorfunction(function):
        wrapper = _generator(function, start)
    elif inspect.isasyncgenfunction(function):
        wrapper = _async_generator(function, start)
    else:
        wrapper = _plain(function, start)
    # torch.compile limits its compilations by code object, so each wrapper needs its own.
    wrapper.__code__ = wrapper.__code__.replace(co_name=f"checked_{contract.code.co_name}")
    functools.update_wrapper(wrapper, function)
    wrapper._shapecheck_contract = contract
    return wrapper


# Each wrapper names its state `call`, where `call_running_in` looks for it.


def _plain(function: Callable[..., Any], start: _Start) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if is_tracing():
            return function(*args, **kwargs)
        call = start(args, kwargs)
        return call.check_result(function(*args, **kwargs))

    return wrapper


def _coroutine(function: Callable[..., Any], start: _Start) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> Any:
        call = start(args, kwargs)
        return call.check_result(await function(*args, **kwargs))

    return wrapper


def _generator(function: Callable[..., Any], start: _Start) -> Callable[..., Any]:
    def wrapper(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        if is_tracing():
            return (yield from function(*args, **kwargs))
        call = start(args, kwargs)
        inner = function(*args, **kwargs)
        resume, message = inner.send, None
        try:
            while True:
                value = call.check_result(resume(message))
                try:
                    resume, message = inner.send, (yield value)
                except BaseException as thrown:
                    resume, message = inner.throw, thrown
        except StopIteration as end:
            return end.value
        finally:
            inner.close()

    return wrapper


def _async_generator(function: Callable[..., Any], start: _Start) -> Callable[..., Any]:
    async def wrapper(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        call = start(args, kwargs)
        inner = function(*args, **kwargs)
        resume, message = inner.asend, None
        try:
            while True:
                value = call.check_result(await resume(message))
                try:
                    resume, message = inner.asend, (yield value)
                except BaseException as thrown:
                    resume, message = inner.athrow, thrown
        except StopAsyncIteration:
            return
        finally:
            await inner.aclose()

    return wrapper
