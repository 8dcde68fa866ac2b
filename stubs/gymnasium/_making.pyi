"""Environments that are made by name."""

from typing import Any

import numpy
from _given import FLOAT, NUMBER, array, some_count, some_flag, some_float
from _helpers import certainly, is_known, unknown
from gymnasium._catalogue import spaces_of
from gymnasium._spaces import Discrete
from gymnasium.core import Env
from gymnasium.vector.vector_env import Batched

step = array

class Made(Env):
    def __init__(self, name: Any, observations: Any, actions: Any) -> None:
        self.observation_space, self.action_space = observations, actions
        # A program may edit the space, which changes no observation.
        self._name, self._observed = name, observations._repeated()
    def reset(self, **options: object) -> Any:
        return self._observe(), unknown()
    def step(self, action: Any) -> Any:
        return *self._outcome(action), some_flag(), unknown()
    def _observe(self) -> Any:
        return some_count() if certainly(self._observed, Discrete) else self._observed._draw()
    def _outcome(self, action: Any) -> Any:
        name = self._name
        if not (is_known(name) and name):
            # With several agents, each of these is a list or a dict.
            return self._observe(), unknown(), unknown()
        if name in ("Acrobot", "CartPole", "MountainCar"):
            return self._observe(), some_float(), some_flag()
        rank = (
            numpy.ndim(action) if certainly(action, (list, tuple)) else getattr(action, "ndim", 1)
        )
        if is_known(rank) and rank > 1:
            # The action's spare axes may spread to the state.
            return unknown(), unknown(), some_flag()
        return self._observe(), step((), NUMBER), some_flag()

def make(id: Any, max_episode_steps: object = None, **options: Any) -> Any:
    return Made(*spaces_of(id, options))

def make_vec(
    id: Any,
    num_envs: Any = 1,
    vectorization_mode: object = None,
    vector_kwargs: object = None,
    wrappers: Any = None,
    **options: Any,
) -> Any:
    is_bare = is_known(wrappers) and not wrappers
    name, observations, actions = spaces_of(id if is_bare else unknown(), options)
    if not (name or (is_known(vectorization_mode) and vectorization_mode in ("sync", "async"))):
        # It may bring its own vector class, which may work in another library's arrays.
        return Batched(num_envs, observations, actions, None)
    return Batched(num_envs, observations, actions, FLOAT)
