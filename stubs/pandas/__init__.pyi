"""pandas."""

from pandas._making import concat, get_dummies, read_csv, read_table
from pandas._tables import DataFrame, Series
