from lightning._modules import LightningDataModule, LightningModule
