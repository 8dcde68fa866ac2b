"""The session, its cache, and the checks of a module, a class and a target."""
