"""The classes that environments and wrappers derive from."""

from typing import Any

from _helpers import overrides, unknown

# The unknown base stands for the rest of the class, so no attribute is taken to be missing.
class Env(unknown()):
    def __init__(self) -> None:
        return None
    @property
    def unwrapped(self) -> Any:
        return self
    def reset(self, **options: object) -> Any: ...
    def step(self, action: object) -> Any: ...
    def render(self, *args: object, **options: object) -> Any: ...
    def seed(self, seed: object = None) -> Any: ...
    def close(self, **options: object) -> None: ...
    def __enter__(self) -> Any:
        return self
    def __exit__(self, *args: object) -> Any:
        return False

class Wrapper(Env):
    def __init__(self, env: Any, *args: object, **options: object) -> None:
        self.env, self._observation_space, self._action_space = env, None, None
    @property
    def observation_space(self) -> Any:
        own = self._observation_space
        return self.env.observation_space if own is None else own
    @property
    def action_space(self) -> Any:
        own = self._action_space
        return self.env.action_space if own is None else own
    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped
    # Before Gym 0.10, these called `_reset` and `_step`, which wrappers of that time override.
    def reset(self, **options: Any) -> Any:
        return unknown() if overrides(self, "_reset") else self.env.reset(**options)
    def step(self, action: Any) -> Any:
        return unknown() if overrides(self, "_step") else self.env.step(action)

class ObservationWrapper(Wrapper):
    def reset(self, **options: Any) -> Any:
        return self.observation(self.env.reset(**options)[0]), unknown()
    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        return self.observation(result[0]), *result[1:]

class RewardWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        return result[0], self.reward(result[1]), *result[2:]

class ActionWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        return self.env.step(self.action(action))
