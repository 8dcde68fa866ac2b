"""Where a run gets its settings: the command line, configuration files, and the paths to those."""
