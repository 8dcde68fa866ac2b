from torch.distributions._scalars import Beta
