"""Applies the annotations to real tensors: `checked`, `expect` and `dynamic_shapes`."""
