"""Record linkage with human review."""

from typing import TYPE_CHECKING, Any

from reviewapp.errors import Cancelled, GuessedEncodingWarning, InputError, ProjectError, ReviewAppError, SettingsError

if TYPE_CHECKING:
    from reviewapp.project import Project

__all__ = [
    "Cancelled",
    "GuessedEncodingWarning",
    "InputError",
    "Project",
    "ProjectError",
    "ReviewAppError",
    "SettingsError",
]


def __getattr__(name: str) -> Any:
    # On demand, so that the window and the command line do not pay for importing what only `Project` needs.
    if name == "Project":
        from reviewapp.project import Project

        return Project
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
