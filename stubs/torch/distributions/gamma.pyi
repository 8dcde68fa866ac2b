from torch.distributions._scalars import Gamma
