from torch.distributions._scalars import Bernoulli
