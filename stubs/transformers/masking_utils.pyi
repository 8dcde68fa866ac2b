"""A mask's form depends on the implementation of attention, and it may be None."""

from typing import Any

def _mask(*args: object, **options: object) -> Any: ...

create_causal_mask = create_sliding_window_causal_mask = create_chunked_causal_mask = _mask
create_bidirectional_mask = create_bidirectional_sliding_window_mask = _mask
