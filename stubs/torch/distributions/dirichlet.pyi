from torch.distributions._vectors import Dirichlet
