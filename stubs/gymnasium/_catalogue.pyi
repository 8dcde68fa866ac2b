"""The spaces of the environments that come with the library."""

from typing import Any

from _given import FLOAT
from _helpers import is_known, surely
from gymnasium._spaces import AnySpace, Box, Discrete

# Observations and actions: a tuple is the shape of a box, and an int the size of a discrete space.
_SPACES = {
    "Acrobot": ((6,), 3),
    "CartPole": ((4,), 2),
    "MountainCar": ((2,), 3),
    "MountainCarContinuous": ((2,), (1,)),
    "Pendulum": ((3,), (1,)),
    "BipedalWalker": ((24,), (4,)),
    "BipedalWalkerHardcore": ((24,), (4,)),
    "CarRacing": ((96, 96, 3), (3,)),
    "LunarLander": ((8,), 4),
    "LunarLanderContinuous": ((8,), (2,)),
    "CliffWalking": (48, 4),
    "CliffWalkingSlippery": (48, 4),
    "FrozenLake": (16, 4),
    "FrozenLake8x8": (64, 4),
    "Taxi": (500, 6),
}
# The observations of versions 4 and 5, and the actions.
_MUJOCO = {
    "Ant": (27, 105, 8),
    "HalfCheetah": (17, 17, 6),
    "Hopper": (11, 11, 3),
    "Humanoid": (376, 348, 17),
    "HumanoidStandup": (376, 348, 17),
    "InvertedDoublePendulum": (11, 9, 1),
    "InvertedPendulum": (4, 4, 1),
    "Pusher": (23, 23, 7),
    "Reacher": (11, 10, 2),
    "Swimmer": (8, 8, 2),
    "Walker2d": (17, 17, 6),
}
# Any other option may change a space.
_HARMLESS = (
    "render_mode", "max_episode_steps", "disable_env_checker", "autoreset", "new_step_api", "g",
    "goal_velocity", "sutton_barto_reward", "is_slippery", "is_rainy", "hardcore", "gravity",
    "enable_wind", "wind_power", "turbulence_power", "domain_randomize", "lap_complete_percent",
    "continuous",
)  # fmt: skip
_BY_CONTINUOUS = {"LunarLander": (4, (2,)), "CarRacing": (5, (3,))}

def spaces_of(id: Any, options: Any, is_recent: Any = True) -> Any:
    """The name of a known environment or "", its observation space and its action space."""
    if not (is_known(id) and surely(all(option in _HARMLESS for option in options))):
        return "", AnySpace(), AnySpace()
    name, _, version = str(id).partition("-v")
    if name in _MUJOCO and version in ("4", "5"):
        sizes = _MUJOCO[name]
        return name, _space((sizes[int(version) - 4],), "float64"), _space(sizes[2:])
    if name not in _SPACES:
        return "", AnySpace(), AnySpace()
    observations, actions = _SPACES[name]
    if "continuous" in options:
        if not (is_known(options["continuous"]) and name in _BY_CONTINUOUS):
            return "", AnySpace(), AnySpace()
        actions = _BY_CONTINUOUS[name][1 if options["continuous"] else 0]
    dtype = "uint8" if name == "CarRacing" else "float32" if is_recent else FLOAT
    return name, _space(observations, dtype), _space(actions)

def _space(size: Any, dtype: Any = "float32") -> Any:
    return Discrete(size) if isinstance(size, int) else Box(0, 0, size, dtype)
