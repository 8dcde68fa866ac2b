"""Environments that are made by name."""

from typing import Any

from _given import some_count, some_flag
from _helpers import unknown
from _markers import native
from gymnasium._catalogue import spaces_of
from gymnasium._making import Made

@native("gym_versions.interface")
def interface() -> Any:
    """What the calling file is written for: "old", "new" or "unclear"."""

def started(observation: Any) -> Any:
    """What `reset` returns."""
    version = interface()
    if version == "new":
        return observation, unknown()
    return observation if version == "old" else unknown()

def ending(truncated: Any) -> Any:
    """What `step` returns after the observation, the reward and `done`."""
    if interface() == "new":
        return truncated, unknown()
    return tuple([unknown() for _ in range(some_count())])

class _Made(Made):
    def reset(self, **options: object) -> Any:
        return unknown() if "return_info" in options else started(self._observe())
    def step(self, action: Any) -> Any:
        return *self._outcome(action), *ending(some_flag())

def make(id: Any, max_episode_steps: object = None, **options: Any) -> Any:
    return _Made(*spaces_of(id, options, is_recent=False))
