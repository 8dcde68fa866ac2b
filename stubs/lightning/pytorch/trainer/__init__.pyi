from lightning._trainer import Trainer
