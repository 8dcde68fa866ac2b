"""Gymnasium's spaces, environments and wrappers, and Gym's two interfaces."""

import pytest
from marks import check
from real_runs import agrees
from scripts import shown, write

pytest.importorskip("gymnasium")


def test_spaces():
    agrees("""
        from gymnasium import spaces
        from gymnasium.spaces.box import Box
        box = Box(-1, 1, (3, 2))
        reveal_type(box.sample())
        reveal_type(box.low)
        reveal_type(Box(np.zeros(5), np.ones(5), dtype=np.float64).high)
        reveal_type(Box(0, np.ones(5)).sample())
        reveal_type(Box(0.0, 1.0).sample())
        reveal_type(Box(0, 255, [4, 4], np.uint8).sample())
        reveal_type(np.zeros(spaces.Discrete(7).n))
        reveal_type(spaces.Discrete(7).sample())
        reveal_type(box.low / spaces.Discrete(7).n)
        reveal_type(Box(np.array(0.0), np.array(1.0)).low)  # R: Array[float32, ...]
        reveal_type(spaces.MultiDiscrete([3, 4, 5]).sample())
        reveal_type(spaces.MultiBinary(6).sample())
        reveal_type(spaces.MultiBinary([2, 3]).sample())
        reveal_type(np.zeros(2 if isinstance(box, spaces.Discrete) else 3))
        both = spaces.Dict({"a": box, "b": spaces.Tuple([box, spaces.Discrete(2)])})
        both.sample()["a"] @ np.zeros(2)
        box.sample() @ np.zeros(3)  # E: shape-mismatch
    """)


@pytest.mark.parametrize(
    "name",
    ["CartPole-v1", "Acrobot-v1", "MountainCar-v0", "MountainCarContinuous-v0", "Pendulum-v1"],
)
def test_classic_control(name):
    agrees(f"""
        import gymnasium as gym
        env = gym.make("{name}", render_mode=None)
        state, info = env.reset(seed=0)
        reveal_type(state)
        reveal_type(env.action_space.sample())
        state, reward, terminated, truncated, info = env.step(env.action_space.sample())
        reveal_type(state)
        reveal_type(np.zeros(env.unwrapped.observation_space.shape))
        reveal_type(np.zeros(env.action_space.shape or env.action_space.n))
        nn.Linear(5, 2)(torch.from_numpy(state))  # E: shape-mismatch
    """)


@pytest.mark.parametrize("name", ["FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "Taxi"])
def test_toy_text(name):
    agrees(f"""
        import gymnasium as gym
        env = gym.make("{name}")
        table = np.zeros((env.observation_space.n, env.action_space.n))
        reveal_type(table)
        reveal_type(table[env.reset()[0]])
    """)


def test_an_option_may_change_the_spaces():
    agrees("""
        import gymnasium as gym
        env = gym.make("FrozenLake-v1", map_name="8x8")
        np.zeros(env.observation_space.n) + np.zeros(64)
        cards, _ = gym.make("Blackjack-v1").reset()
        total, shown, ace = cards
    """)


def test_wrappers():
    agrees("""
        import gymnasium as gym
        from gymnasium import wrappers
        env = wrappers.ClipAction(wrappers.RecordEpisodeStatistics(gym.make("Pendulum-v1")))
        reveal_type(wrappers.NormalizeReward(env).reset()[0])
        reveal_type(env.step(np.zeros(1))[0])
        reveal_type(wrappers.FlattenObservation(env).reset()[0])
        reveal_type(wrappers.TransformObservation(env, lambda x: x[:2], None).reset()[0])
        wrappers.NormalizeObservation(env).reset()[0] @ np.zeros(4)  # E: shape-mismatch
        stacked = wrappers.FrameStackObservation(env, 4)
        stacked.reset()[0].reshape(12) + np.zeros(stacked.observation_space.shape).reshape(12)
        wrappers.TimeAwareObservation(env).reset()[0] @ np.zeros(4)
        wrappers.DiscretizeObservation(env, 3).observation_space.n
        class Doubled(gym.ObservationWrapper):
            def __init__(self, env):
                super().__init__(env)
                self.observation_space = gym.spaces.Box(-9, 9, (6,))
            def observation(self, state):
                return np.concatenate([state, state])
        doubled = wrappers.TimeLimit(Doubled(env), 5)
        reveal_type(doubled.reset()[0])
        reveal_type(doubled.step(np.zeros(1))[0])
        reveal_type(doubled.observation_space.sample())
        reveal_type(env.observation_space.sample())
    """)


def test_vector_environments():
    agrees("""
        import gymnasium as gym
        def maker(name):
            return lambda: gym.wrappers.RecordEpisodeStatistics(gym.make(name))
        envs = gym.vector.SyncVectorEnv([maker("CartPole-v1") for _ in range(3)])
        envs.single_observation_space.dtype = np.float64
        reveal_type(envs.reset(seed=0)[0])
        reveal_type(envs.action_space.sample())
        states, rewards, ended, cut, infos = envs.step(envs.action_space.sample())
        reveal_type(states)
        reveal_type(rewards)
        reveal_type(ended | cut)
        reveal_type(torch.zeros((5, envs.num_envs) + envs.single_observation_space.shape))
        reveal_type(nn.Linear(np.prod(envs.single_observation_space.shape), 2).weight)
        reveal_type(nn.Linear(np.array(envs.observation_space.shape).prod(), 2).weight)
        reveal_type(gym.make_vec("Pendulum-v1", 2).reset()[0])
        reveal_type(gym.make_vec("CartPole-v1", num_envs=2).reset()[0])
        reveal_type(gym.make_vec("Pendulum-v1", 2).action_space.sample())
        flat = gym.wrappers.vector.ReshapeObservation(envs, (2, 2))
        flat.reset()[0] @ np.zeros(2)
        rewards + np.zeros(4)  # E: shape-mismatch
    """)


def test_an_unknown_environment_agrees_with_itself():
    check("""
        import gymnasium as gym
        env = gym.make("Custom-v0")
        first, second = env.reset()[0]
        first @ np.zeros(3), second @ np.zeros(4)
        envs = gym.vector.AsyncVectorEnv([lambda: gym.make("Other-v0")] * 4)
        assert isinstance(envs.single_action_space, gym.spaces.Box)
        (width,) = envs.single_observation_space.shape
        states, _ = envs.reset()
        states @ np.zeros(width)
        states @ np.zeros(width + 1)  # E: shape-mismatch
        envs.step(None)[1] + np.zeros(5)  # E: shape-mismatch
    """)


def test_environments_that_need_an_engine():
    check("""
        import gymnasium as gym
        reveal_type(gym.make("Hopper-v4").reset()[0])  # R: Array[float64, 11]
        reveal_type(gym.make("Ant-v5").reset()[0])  # R: Array[float64, 105]
        reveal_type(gym.make("CarRacing-v3").reset()[0])  # R: Array[uint8, 96, 96, 3]
        lander = gym.make("LunarLander-v3", continuous=True)
        reveal_type(lander.action_space.sample())  # R: Array[float32, 2]
    """)


@pytest.mark.parametrize(
    ("start", "results"), [("state", "reward, done, _"), ("state, _", "reward, done, cut, _")]
)
def test_gym_follows_the_interface_that_the_file_uses(start, results):
    check(f"""
        import gym
        env = gym.wrappers.TimeLimit(gym.make("CartPole-v1"), 9)
        {start} = env.reset()
        state @ np.zeros(5)  # E: shape-mismatch
        state, {results} = env.step(0)
        state @ np.zeros(5)  # E: shape-mismatch
    """)


def test_gym_counts_actions_with_a_plain_int():
    check("""
        import gym
        n = gym.make("CartPole-v1").action_space.n
        reveal_type(np.ones(3, np.float32) / n)  # R: Array[float32, 3]
        reveal_type(torch.tensor([0.0] * n))  # R: Tensor[float32, 2]
    """)


def test_gym_resets_to_anything_where_the_file_does_not_tell():
    check("""
        import gym
        env = gym.make("MountainCar-v0")
        position, velocity = env.reset()
        np.zeros(3) * position
        state, reward, done, _ = env.step(0)
        env.reset()[0] @ np.zeros(2)
    """)


def test_an_action_in_a_list_may_add_an_axis():
    agrees("""
        import gymnasium
        env = gymnasium.make("Pendulum-v1", disable_env_checker=True)
        env.reset()
        reveal_type(env.step([0.5])[0])
        env.step([np.ones(1)])[0][:, 0]
    """)


def test_a_wrapper_for_early_versions_of_gym(tmp_path):
    program = """
        import gym
        class Doubled(gym.Wrapper):
            def _step(self, action):
                state, *rest = self.env.step(action)
                return np.concatenate([state, state]), *rest
        state, reward, done, info = Doubled(gym.make("CartPole-v0")).step(0)
        state @ np.ones(8)
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == []
