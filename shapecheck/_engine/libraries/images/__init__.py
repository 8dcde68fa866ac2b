"""Pillow, torchvision and matplotlib. Each module is loaded when it is first needed."""
