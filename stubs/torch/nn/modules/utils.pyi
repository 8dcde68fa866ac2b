"""The helpers that repeat an argument for each axis, which other libraries borrow."""

from typing import Any

from _markers import rule

@rule("nn.state.spread", {"value": "x"}, count=1)
def _single(x: object) -> Any: ...
@rule("nn.state.spread", {"value": "x"}, count=2)
def _pair(x: object) -> Any: ...
@rule("nn.state.spread", {"value": "x"}, count=3)
def _triple(x: object) -> Any: ...
@rule("nn.state.spread", {"value": "x"}, count=4)
def _quadruple(x: object) -> Any: ...
