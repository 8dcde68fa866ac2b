"""What subclasses of `Distribution` use to prepare their parameters."""

from typing import Any

from _markers import rule

@rule("distributions.broadcast_all")
def broadcast_all(*values: object) -> Any: ...
