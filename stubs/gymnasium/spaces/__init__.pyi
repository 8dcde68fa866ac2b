from gymnasium._spaces import Box, Discrete, MultiBinary, MultiDiscrete, Space
