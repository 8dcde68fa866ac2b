from gymnasium._spaces import MultiDiscrete
