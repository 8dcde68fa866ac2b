"""Another path by which torch exports these classes."""

from torch.nn._containers import *
