"""Wording that the commands share."""


def counted(number: int, noun: str) -> str:
    """As in "1 file" and "2 files"."""
    return f"{number} {noun}{'s' * (number != 1)}"
