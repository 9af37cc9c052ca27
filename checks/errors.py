"""The line between a user's problem and a bug of ours."""


class CountersignError(Exception):
    """A usage or environment problem. The message names the thing, the cause and the next step."""
