"""Errors whose message is written for the user."""


class ReviewAppError(Exception):
    """The base of every error that a user can cause and mend."""


class InputError(ReviewAppError):
    """A file, value or argument that cannot be used as given."""


class SettingsError(ReviewAppError):
    """Settings or a saved model that are invalid, or do not fit the tables."""


class ProjectError(ReviewAppError):
    """A project file that cannot be created, opened or written, or is not ready for the request."""


class Cancelled(ReviewAppError):
    """The user stopped a long job."""


class GuessedEncodingWarning(UserWarning):
    """A file was read in an encoding that may be the wrong one. Naming its encoding ends the warning."""
