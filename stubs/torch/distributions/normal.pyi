from torch.distributions._scalars import Normal
