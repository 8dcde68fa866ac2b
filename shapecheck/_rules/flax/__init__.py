"""The layers of Flax. NNX and linen share the rules, and differ in when weights are made."""
