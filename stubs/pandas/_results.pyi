"""New arrays, under the names that notes trace their sizes to."""

from _given import array

read_csv = array
