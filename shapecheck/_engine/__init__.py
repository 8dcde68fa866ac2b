"""The symbolic interpreter, in layers. docs/architecture.md walks through them."""
