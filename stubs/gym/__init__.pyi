"""Gym, of which Gymnasium is the continuation.

Version 0.26 changed what `reset` and `step` return. A program shows which it was written for by how
it unpacks them.
"""

from gym._making import make
from gym.core import ActionWrapper, Env, ObservationWrapper, RewardWrapper, Wrapper
from gymnasium._spaces import Space
