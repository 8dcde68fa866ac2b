"""Lightning's trainer and what it runs."""

from lightning._modules import Callback, LightningDataModule, LightningModule
from lightning._trainer import Trainer
from lightning.fabric import seed_everything
