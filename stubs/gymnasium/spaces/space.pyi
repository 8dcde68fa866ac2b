from gymnasium._spaces import Space
