"""Padding. One number stands for both sides of each of the last `_spatial` axes."""

from _markers import Ints, T, rule
from torch.nn._containers import Module

from shapecheck import Tensor

class _PadNd(Module):
    @rule("nn.padding.new_padding", {"spatial": "_spatial"})
    def __init__(self, padding: Ints) -> None: ...
    @rule("nn.padding.pad", {"mode": "_mode"})
    def forward(self, input: Tensor[T, ...]) -> Tensor[T, ...]: ...

class _ConstantPadNd(_PadNd):
    _mode = "constant"
    @rule("nn.padding.new_padding", {"spatial": "_spatial"})
    def __init__(self, padding: Ints, value: object) -> None: ...

class ConstantPad1d(_ConstantPadNd):
    _spatial = 1

class ConstantPad2d(_ConstantPadNd):
    _spatial = 2

class ConstantPad3d(_ConstantPadNd):
    _spatial = 3

class _ZeroPadNd(_ConstantPadNd):
    value = 0.0
    @rule("nn.padding.new_padding", {"spatial": "_spatial"})
    def __init__(self, padding: Ints) -> None: ...

class ZeroPad1d(_ZeroPadNd, ConstantPad1d): ...
class ZeroPad2d(_ZeroPadNd, ConstantPad2d): ...
class ZeroPad3d(_ZeroPadNd, ConstantPad3d): ...

class ReflectionPad1d(_PadNd):
    _spatial = 1
    _mode = "reflect"

class ReflectionPad2d(_PadNd):
    _spatial = 2
    _mode = "reflect"

class ReflectionPad3d(_PadNd):
    _spatial = 3
    _mode = "reflect"

class ReplicationPad1d(_PadNd):
    _spatial = 1
    _mode = "replicate"

class ReplicationPad2d(_PadNd):
    _spatial = 2
    _mode = "replicate"

class ReplicationPad3d(_PadNd):
    _spatial = 3
    _mode = "replicate"

class CircularPad1d(_PadNd):
    _spatial = 1
    _mode = "circular"

class CircularPad2d(_PadNd):
    _spatial = 2
    _mode = "circular"

class CircularPad3d(_PadNd):
    _spatial = 3
    _mode = "circular"
