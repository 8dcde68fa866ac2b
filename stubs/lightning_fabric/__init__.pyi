"""Fabric, as a package of its own."""

from lightning.fabric import Fabric, seed_everything
