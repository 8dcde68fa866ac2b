from lightning._modules import LightningModule
