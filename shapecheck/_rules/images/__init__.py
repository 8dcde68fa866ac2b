"""Rules for the libraries that load, transform and show images."""
