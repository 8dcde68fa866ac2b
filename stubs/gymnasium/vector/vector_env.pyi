"""Several environments that step together."""

from typing import Any

from _given import array
from _helpers import unknown
from gymnasium._spaces import or_any

step = array

class VectorEnv(unknown()):
    def reset(self, **options: object) -> Any: ...
    def close(self, **options: object) -> None: ...

class Batched(VectorEnv):
    """`rewards` is their dtype, or None if they may be no NumPy array."""

    def __init__(self, count: Any, observations: Any, actions: Any, rewards: Any) -> None:
        self.num_envs, self._count, self._rewards = count, count, rewards
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = observations._repeated(count)
        self.action_space = actions._repeated(count)
        self._observed = observations._repeated(count)
    def reset(self, **options: object) -> Any:
        if self._rewards is None:
            return unknown(), unknown()
        return self._observed._draw(), unknown()
    def step(self, actions: object) -> Any:
        if self._rewards is None:
            return unknown(), unknown(), unknown(), unknown(), unknown()
        each = (self._count,)
        ends = step(each, "bool"), step(each, "bool")
        return self._observed._draw(), step(each, self._rewards), *ends, unknown()

class FromFunctions(Batched):
    def __init__(self, env_fns: Any, *args: object, **options: Any) -> None:
        makers = list(env_fns)
        # The library requires all of them to have spaces of one shape.
        first = makers[0]()
        observations, actions = first.observation_space, first.action_space
        if args or "observation_space" in options or "observation_mode" in options:
            observations = actions = unknown()
        Batched.__init__(self, len(makers), or_any(observations), or_any(actions), "float64")

class SyncVectorEnv(FromFunctions): ...
class AsyncVectorEnv(FromFunctions): ...

class VectorWrapper(VectorEnv):
    """It keeps the count. A subclass may change any space or result."""

    def __init__(self, env: Any, *args: object, **options: object) -> None:
        self.env, self.num_envs = env, env.num_envs

class VectorObservationWrapper(VectorWrapper): ...
class VectorActionWrapper(VectorWrapper): ...
class VectorRewardWrapper(VectorWrapper): ...
