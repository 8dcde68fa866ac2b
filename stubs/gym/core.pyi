"""The classes that environments and wrappers derive from."""

from typing import Any

from _helpers import unknown
from gym._making import interface
from gymnasium import core
from gymnasium.core import ActionWrapper, Env, RewardWrapper, Wrapper

class ObservationWrapper(core.ObservationWrapper):
    def reset(self, **options: Any) -> Any:
        result, version = self.env.reset(**options), interface()
        if version == "new":
            return self.observation(result[0]), unknown()
        return self.observation(result) if version == "old" else unknown()
