from torch.distributions._scalars import Poisson
