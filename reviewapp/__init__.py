"""Record linkage with human review."""

from reviewapp.errors import Cancelled, GuessedEncodingWarning, InputError, ProjectError, ReviewAppError, SettingsError
lazy from reviewapp.project import Project

__all__ = [
    "Cancelled",
    "GuessedEncodingWarning",
    "InputError",
    "Project",
    "ProjectError",
    "ReviewAppError",
    "SettingsError",
]
