"""Hugging Face transformers: what its stubs need to know of classes."""
