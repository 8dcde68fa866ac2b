"""The one way in which a tool refuses."""


class ToolError(Exception):
    """Each line of the message is for the user, who gets exit status 2."""
