"""Reading annotations into specs, and matching tensors against them."""
