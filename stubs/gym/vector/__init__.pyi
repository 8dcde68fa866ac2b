"""Several environments that step together."""

from typing import Any

from gym._making import ending, started
from gymnasium.vector import vector_env

class _FromFunctions(vector_env.FromFunctions):
    def reset(self, **options: object) -> Any:
        return started(super().reset()[0])
    def step(self, actions: object) -> Any:
        result = super().step(actions)
        return *result[:3], *ending(result[3])

class SyncVectorEnv(_FromFunctions): ...
class AsyncVectorEnv(_FromFunctions): ...
