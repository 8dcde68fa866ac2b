from torch.distributions._scalars import Laplace
