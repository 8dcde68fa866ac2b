"""Recurrent layers, which give their state at every step."""

from _markers import rule
from mlx.nn.layers.base import Module

from shapecheck import Array

class RNN(Module):
    @rule("mlx.layers.new_recurrent", gates=1)
    def __init__(
        self, input_size: int, hidden_size: int, bias: object = True, nonlinearity: object = None
    ) -> None: ...
    @rule("mlx.layers.recurrent", {"Wx": "Wxh", "Wh": "Whh"}, cell=None, states=1)
    def __call__(self, x: object, hidden: object = None) -> Array: ...

class GRU(Module):
    @rule("mlx.layers.new_recurrent", gates=3)
    def __init__(self, input_size: int, hidden_size: int, bias: object = True) -> None: ...
    @rule("mlx.layers.recurrent", cell=None, states=1)
    def __call__(self, x: object, hidden: object = None) -> Array: ...

class LSTM(Module):
    @rule("mlx.layers.new_recurrent", gates=4)
    def __init__(self, input_size: int, hidden_size: int, bias: object = True) -> None: ...
    @rule("mlx.layers.recurrent", states=2)
    def __call__(
        self, x: object, hidden: object = None, cell: object = None
    ) -> tuple[Array, Array]: ...
