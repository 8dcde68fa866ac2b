"""Lightning: what its stubs need to know of the call stack and of users' classes."""
