from gymnasium.vector.vector_env import AsyncVectorEnv
