"""Lightning. `pytorch_lightning` and `lightning_fabric` give the same classes."""

from lightning._fabric import Fabric
from lightning._modules import Callback, LightningDataModule, LightningModule
from lightning._trainer import Trainer
from lightning.fabric import seed_everything
