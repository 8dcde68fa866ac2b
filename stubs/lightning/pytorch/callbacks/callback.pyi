from lightning._modules import Callback
