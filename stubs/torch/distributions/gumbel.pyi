from torch.distributions._scalars import Gumbel
