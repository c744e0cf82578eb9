"""Errors that the user can put right. The command line prints them without a traceback."""


class BadInput(ValueError):
    """An argument, setting or file is wrong. The message names the cause."""


class IllegalMove(BadInput):
    """A move breaks a rule. The message names the rule."""


class NewerFormat(BadInput):
    """A file comes from a later release. It is sound, so it must not be treated as damaged."""


class UnknownBoard(UserWarning):
    """A bot is used on a board that it has not learned, where its judgement may be poor."""


class Failure(RuntimeError):
    """The input was fine, but the job cannot go on. The message says what to do."""
