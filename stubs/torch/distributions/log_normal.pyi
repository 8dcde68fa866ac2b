from torch.distributions._scalars import LogNormal
