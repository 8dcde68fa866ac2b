from torch.distributions._vectors import Categorical
