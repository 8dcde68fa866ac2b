"""The table of models."""

MODELS = {}


def register(cls):
    MODELS[cls.__name__] = cls
    return cls


def build(cfg):
    cfg = dict(cfg)
    return MODELS[cfg.pop("type")](**cfg)
