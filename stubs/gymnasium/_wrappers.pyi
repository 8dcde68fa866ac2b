"""Wrappers, by what they leave of the environment inside."""

from typing import Any

from _given import FLOAT, array
from _helpers import certainly, surely, unknown
from gymnasium._spaces import AnySpace, Box
from gymnasium.core import Wrapper
from gymnasium.vector.vector_env import Batched

observation = array

class _Unchanged(Wrapper):
    _is_vector = False

    def __init__(self, env: Any, *args: object, **options: object) -> None:
        Wrapper.__init__(self, env)
        # Before version 1, the same wrappers served vector environments.
        if certainly(env, Batched) or (certainly(env, _Unchanged) and surely(env._is_vector)):
            self._is_vector, self.num_envs = True, env.num_envs
            self.single_observation_space = env.single_observation_space
            self.single_action_space = env.single_action_space

class RecordEpisodeStatistics(_Unchanged): ...
class RecordVideo(_Unchanged): ...
class TimeLimit(_Unchanged): ...
class OrderEnforcing(_Unchanged): ...
class PassiveEnvChecker(_Unchanged): ...
class Autoreset(_Unchanged): ...
class AutoResetWrapper(_Unchanged): ...
class Monitor(_Unchanged): ...
class HumanRendering(_Unchanged): ...
class RenderCollection(_Unchanged): ...
class ClipAction(_Unchanged): ...
class RescaleAction(_Unchanged): ...
class StickyAction(_Unchanged): ...

class _NewRewards(_Unchanged):
    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        return result[0], unknown(), *result[2:]

class NormalizeReward(_NewRewards): ...
class TransformReward(_NewRewards): ...
class ClipReward(_NewRewards): ...

class _NewObservations(_Unchanged):
    """`_observe` gives what becomes of an observation."""

    def reset(self, **options: Any) -> Any:
        return self._observe(self.env.reset(**options)[0]), unknown()
    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        return self._observe(result[0]), *result[1:]

class NormalizeObservation(_NewObservations):
    def __init__(self, env: Any, *args: object, **options: object) -> None:
        _Unchanged.__init__(self, env)
        if certainly(env.observation_space, Box):
            self._observation_space = Box(0, 0, env.observation_space.shape, FLOAT)
    def _observe(self, value: Any) -> Any:
        return observation(value.shape, FLOAT)

class RescaleObservation(_NewObservations):
    def _observe(self, value: Any) -> Any:
        return observation(value.shape, FLOAT)

class TransformObservation(_NewObservations):
    def __init__(
        self, env: Any, func: Any = None, observation_space: Any = None, f: Any = None
    ) -> None:
        _Unchanged.__init__(self, env)
        self._observe, self._observation_space = func or f, observation_space

class FlattenObservation(_NewObservations):
    def __init__(self, env: Any) -> None:
        Wrapper.__init__(self, env)
        space = env.observation_space
        self._observed = (
            Box(0, 0, (space.low.size,), space.dtype)
            if certainly(space, Box)
            else Box(0, 0, (len(unknown()),), unknown())
        )
        self._observation_space = self._observed._repeated()
    def _observe(self, value: Any) -> Any:
        return self._observed._draw()

class _Reshaping(_NewObservations):
    """The new shape differs between versions, or is not worked out."""

    def __init__(self, env: Any, *args: object, **options: object) -> None:
        Wrapper.__init__(self, env)
        self._observation_space = AnySpace()
    def _observe(self, value: Any) -> Any: ...

class AtariPreprocessing(_Reshaping): ...
class FrameStack(_Reshaping): ...
class FrameStackObservation(_Reshaping): ...
class GrayScaleObservation(_Reshaping): ...
class GrayscaleObservation(_Reshaping): ...
class ResizeObservation(_Reshaping): ...
class ReshapeObservation(_Reshaping): ...
class DtypeObservation(_Reshaping): ...
class FilterObservation(_Reshaping): ...
class TimeAwareObservation(_Reshaping): ...
