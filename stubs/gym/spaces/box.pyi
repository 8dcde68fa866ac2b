from gymnasium._spaces import Box
