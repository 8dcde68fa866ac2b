from gymnasium._spaces import MultiBinary
