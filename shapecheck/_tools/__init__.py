"""What the commands other than `check` do, apart from parsing arguments and printing."""
