"""Fabric."""

from lightning._fabric import Fabric

def seed_everything(*args: object, **options: object) -> int: ...
