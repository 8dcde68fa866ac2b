from torch.distributions._vectors import Multinomial
