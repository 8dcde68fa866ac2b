"""The `shapecheck` command."""
