"""When the run-time checks are off."""

import os
import sys

DISABLED = os.environ.get("SHAPECHECK_DISABLE", "") not in ("", "0")


def is_tracing() -> bool:
    """Whether torch is recording a graph, in which a look at a size would become a guard."""
    torch = sys.modules.get("torch")
    return torch is not None and (torch.compiler.is_compiling() or torch.jit.is_tracing())
