"""Printing, which would otherwise go to a global console of which nothing is known."""

def print(*objects: object, **options: object) -> None: ...

print_json = inspect = print
