"""How much work a check may do.

The driver picks a policy from what the code is, such as whether a function states shapes. Nothing
below it knows of tools, comments or other files, so none of those can change a finding.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

# A longer range, or first axis, is iterated as one `Many`.
MAX_UNROLL = 64


class Policy(NamedTuple):
    """A step is one statement or one call. A speculative call is one given nothing definite."""

    # Past this many steps a check stops following calls and unrolling loops; at twice, it stops.
    steps: int
    # What one speculative call may spend before it is abandoned, and what all of them may.
    speculation: int
    total_speculation: int
    # Whether every call is followed, or only those that are given something that could go wrong.
    is_exhaustive: bool
    # After this many steps without an operator, code is taken to be about something else.
    patience: float = inf
    # The steps after which a check that has built no layer stops following calls.
    steps_without_layers: float = inf
    # How many functions are read to tell what one call that is not followed may change.
    tracing: int = 400
    unroll: int = MAX_UNROLL
    # Whether like calls and like passes of a loop may stand for each other.
    takes_shortcuts: bool = True
    # Whether only what is built matters, so that a model need not be run.
    only_builds: bool = False
    # For what runs on the way, such as decorators. None for this same policy.
    incidental: Policy | None = None
