"""Gymnasium."""

from gymnasium._making import make, make_vec
from gymnasium._spaces import Space
from gymnasium.core import ActionWrapper, Env, ObservationWrapper, RewardWrapper, Wrapper
