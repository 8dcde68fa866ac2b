from torch.distributions._scalars import RelaxedBernoulli
