from gymnasium._spaces import Discrete
