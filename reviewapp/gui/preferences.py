"""What the window remembers for its user, apart from any project."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings

MOST_RECENT_PROJECTS = 8


class Preference[T: (str, int, bool, list[str])]:
    def __init__(self, key: str, default: T) -> None:
        self._key = key
        self._default: T = default

    def get(self) -> T:
        return cast(T, _settings().value(self._key, self._default, type(self._default)))

    def set(self, value: T) -> None:
        _settings().setValue(self._key, value)


THEME = Preference("theme", "")  # empty: follow the system
TEXT_PERCENT = Preference("text_percent", 100)
HIDE_SCORES = Preference("hide_scores", False)
REVIEWER = Preference("reviewer", "")  # empty: the login name
_RECENT = Preference[list[str]]("recent_projects", [])


def recent_projects() -> list[Path]:
    return [Path(name) for name in _RECENT.get() if Path(name).is_file()]


def remember_project(path: Path) -> None:
    name = str(path.resolve())
    others = [each for each in _RECENT.get() if each != name]
    _RECENT.set([name, *others][:MOST_RECENT_PROJECTS])


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "reviewapp", "window")
