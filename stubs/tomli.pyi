from tomllib import load, loads
