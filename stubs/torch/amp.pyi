"""Mixed precision."""

from _markers import unchanged
from torch._runtime import autocast

custom_fwd = custom_bwd = unchanged
