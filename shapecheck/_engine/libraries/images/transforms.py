"""Carries a Pillow image, an array or a tensor to the rule of a transform, and back.

A *kernel* is a stub that takes a tensor, or the pixels of an image as an array. The kinds of input
are named "image", "array" and "tensor".
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from shapecheck._algebra.dtypes import UINT8, unknown_dtype
from shapecheck._algebra.sizes import unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.objects import attributes, describing, labels
from shapecheck._engine.state import branches, forgetting, origins, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Choice,
    Class,
    Function,
    Instance,
    Items,
    Value,
)
from shapecheck._findings import Note
from shapecheck._rules.libraries import NUMPY, TORCH

_WORDS = {"image": "a Pillow image", "array": "an array", "tensor": "a tensor"}
# The part of an unknown value that holds the shape of its pixels, in case it is an image.
_IF_IMAGE = ("pixels",)
# Methods through which a subclass may do anything.
_HOOKS = ("get_params", "make_params", "_get_params", "transform", "_transform")


class _Transform(NamedTuple):
    kernel: Value
    options: Items
    label: str
    takes: str
    # The kinds that it hands back as they are.
    passes: str
    # The kind of its result; empty for that of the input.
    gives: str


@native("torchvision.images.overrides")
def overrides(m: Machine, owner: Value, *names: Value) -> bool:
    """Whether a subclass of a stub's class defines one of `names`."""
    classes = owner.cls.mro if isinstance(owner, Instance) else []
    return any(name in cls.slots for cls in classes if not cls.is_stub for name in names)


@native("torchvision.images.transform")
def _transform(m: Machine, layer: Value, image: Value) -> Value:
    """Run a transform whose class has a `__kernel__`, `_takes`, `_passes` and `_gives`."""
    if not isinstance(layer, Instance) or overrides(m, layer, *_HOOKS):
        return MISSING
    kinds = [
        str(attributes.in_classes(m, layer.cls.mro, n)) for n in ("_takes", "_passes", "_gives")
    ]
    kernel = attributes.special_method(m, layer, "__kernel__")
    label, known = labels.label_of("__kernel__", layer), len(m.reporter.entries)
    result = _apply(m, _Transform(kernel, (), label, *kinds), image)
    if layer.site and len(m.reporter.entries) > known:
        # The error shows where a sample is taken, which may be far from the list of transforms.
        entry = m.reporter.entries[-1]
        place = origins.place(layer.site, m.frames[0].source)
        note = Note(f"this {label} is built at {place}", (place,))
        m.reporter.entries[-1] = entry._replace(finding=entry.finding.with_notes(note))
    return result


@native("torchvision.images.apply")
def _function(
    m: Machine,
    kernel: Function,
    image: Value,
    *options: Value,
    takes: str = "image tensor",
    gives: str = "",
) -> Value:
    return _apply(m, _Transform(kernel, options, kernel.name, takes, "", gives), image)


def _apply(m: Machine, transform: _Transform, image: Value) -> Value:
    if isinstance(image, Choice):
        return branches.for_each_option(m, image, partial(_apply, m, transform))
    if isinstance(image, Unknown):
        return _on_unknown(m, transform, image)
    if isinstance(image, TensorValue):
        kind, data = "array" if image.library is NUMPY else "tensor", image
    elif isinstance(image, Instance) and image.cls is _image_class(m):
        held = image.slots.get("_pixels")
        kind, data = "image", held if isinstance(held, TensorValue) else _any_pixels()
    else:
        cause = m.unknown(Cause.UNDECIDED, f"the input of {transform.label} is not one image")
        return forgetting.give_up(m, Arguments((image,)), cause)
    if kind in transform.passes:
        return image
    if kind not in transform.takes:
        wanted = " or ".join(_WORDS[word] for word in transform.takes.split())
        got = _WORDS[kind] if kind == "image" else describing.describe(m, image)
        text = f"{transform.label} expects {wanted}, got {got}"
        reporting.report(m, "shape-dtype", text, raises=(TypeError, AttributeError))
        return m.after_error()
    result = _run(m, transform, data)
    if (transform.gives or kind) != "image":
        return result
    if isinstance(result, tuple) and is_exact(result):
        return tuple([_image_of(m, part, data, image) for part in result])
    return _image_of(m, result, data, image)


def _run(m: Machine, transform: _Transform, data: TensorValue) -> Value:
    # A kernel that is given an array would otherwise see NumPy's default.
    extra = (m.op(TORCH).default_float,) if transform.gives == "float tensor" else ()
    return m.call(transform.kernel, Arguments((data, *transform.options, *extra)))


def _on_unknown(m: Machine, transform: _Transform, value: Unknown) -> Value:
    """What a loader that is not followed gives keeps its new size on the way to `ToTensor`."""
    if transform.takes == "tensor" and not transform.passes:
        return _run(m, transform, value.as_tensor(TORCH))
    pixels = _any_pixels()
    if _IF_IMAGE in value.parts:
        pixels = value.parts[_IF_IMAGE].as_tensor(NUMPY)
    if transform.gives == "image" and not transform.passes:
        return _image_of(m, _any_pixels(), pixels, None)
    if transform.gives and "tensor" not in transform.takes + transform.passes:
        return _run(m, transform, pixels)
    result = value.derived()
    if not transform.gives and "image" in transform.takes and not transform.passes:
        with m.silenced():
            made = _run(m, transform, pixels)
        if isinstance(made, TensorValue):
            result.part(_IF_IMAGE).array_dims = made.dims
    return result


def _any_pixels() -> TensorValue:
    return TensorValue([unknown_size() for _ in range(3)], unknown_dtype(), NUMPY)


def _image_class(m: Machine) -> Class:
    found = m.stub_member("PIL.Image", "Image")
    assert isinstance(found, Class), "Pillow's stub defines its class of images"
    return found


def _image_of(m: Machine, pixels: Value, before: TensorValue, original: Value) -> Value:
    """An image of `pixels`, which were made from those of `original`."""
    if not isinstance(pixels, TensorValue):
        return pixels
    if pixels is before and isinstance(original, Instance):
        return original
    image = Instance(_image_class(m), m.site)
    image.slots["_pixels"] = pixels
    is_alike = pixels.dims[-1] == before.dims[-1] and pixels.dtype is before.dtype is UINT8
    # A palette has one band too, which `Grayscale` turns into another mode.
    if is_alike and isinstance(original, Instance) and original.slots.get("mode") in ("L", "RGB"):
        image.slots["mode"] = original.slots["mode"]
    return image
