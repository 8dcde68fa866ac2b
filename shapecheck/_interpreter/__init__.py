"""The shape pass: a flow-sensitive symbolic interpreter over Python source."""
