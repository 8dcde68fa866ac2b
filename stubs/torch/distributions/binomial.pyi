from torch.distributions._scalars import Binomial
