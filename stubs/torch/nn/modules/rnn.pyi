"""Recurrent layers and cells."""

from typing import Any

from _helpers import certainly
from _markers import rule, then_calls
from torch.nn._containers import Module
from torch.nn.utils.rnn import PackedSequence, _packed, _padded

from shapecheck import Tensor

class RNNBase(Module):
    mode: str
    all_weights: Any
    check_input = check_hidden_size = check_forward_args = Module._inspects
    get_expected_hidden_size = permute_hidden = Module._inspects
    def flatten_parameters(self) -> None: ...
    def reset_parameters(self) -> None: ...

class _Recurrent(RNNBase):
    @then_calls("reset_parameters")
    @rule("nn.recurrent.new_recurrent", {"kind": "_kind"})
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: object = True,
        batch_first: object = False,
        dropout: object = 0.0,
        bidirectional: object = False,
        proj_size: int = 0,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    # Messages give the class's name in place of a special method's.
    @rule("nn.recurrent.recurrent", {"kind": "_kind"})
    def __run__(self, input: object, hx: object, batch_first: object) -> tuple[Any, Any]: ...
    def forward(self, input: Any, hx: Any = None) -> Any:
        if not certainly(input, PackedSequence):
            return self.__run__(input, hx, self.batch_first)
        output, state = self.__run__(_padded(input), hx, False)
        return _packed(output), state

class RNN(_Recurrent):
    _kind = "RNN"
    @then_calls("reset_parameters")
    @rule("nn.recurrent.new_recurrent", {"kind": "_kind"}, proj_size=0)
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        bias: object = True,
        batch_first: object = False,
        dropout: object = 0.0,
        bidirectional: object = False,
        device: object = None,
        dtype: object = None,
    ) -> None: ...

class GRU(_Recurrent):
    _kind = "GRU"

class LSTM(_Recurrent):
    _kind = "LSTM"
    get_expected_cell_size = Module._inspects

class RNNCellBase(Module):
    def reset_parameters(self) -> None: ...

class _Cell(RNNCellBase):
    @then_calls("reset_parameters")
    @rule("nn.recurrent.new_cell", {"kind": "_kind"})
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: object = True,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.recurrent.cell", {"kind": "_kind"})
    def forward(self, input: Tensor, hx: object = None) -> Any: ...

class RNNCell(_Cell):
    _kind = "RNN"
    @then_calls("reset_parameters")
    @rule("nn.recurrent.new_cell", {"kind": "_kind"})
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: object = True,
        nonlinearity: str = "tanh",
        device: object = None,
        dtype: object = None,
    ) -> None: ...

class GRUCell(_Cell):
    _kind = "GRU"

class LSTMCell(_Cell):
    _kind = "LSTM"
