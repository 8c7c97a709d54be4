"""Colours, text size and icons. Widgets that paint themselves ask `colour` at each paint, so they follow a change."""

import json
from functools import cache
from string import Template
from typing import Literal, cast

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from reviewapp.gui import preferences
from reviewapp.resource_files import RESOURCES

Tone = Literal["info", "good", "warning", "bad"]

ICONS = RESOURCES / "icons"
TEXT_PERCENTS = range(80, 201, 10)
SMALLEST_BODY_POINTS = 10.0
ICON_PIXELS = 144  # drawn once, large enough to scale down on any screen

_Role = QPalette.ColorRole
_PALETTE = {
    _Role.Window: "window",
    _Role.WindowText: "text",
    _Role.Base: "surface",
    _Role.AlternateBase: "shade",
    _Role.Text: "text",
    _Role.PlaceholderText: "muted",
    _Role.Button: "surface",
    _Role.ButtonText: "text",
    _Role.Highlight: "accent",
    _Role.HighlightedText: "on_accent",
    _Role.Link: "accent",
}

_colours: dict[str, QColor] = {}


def colour(name: str) -> QColor:
    """A colour of the present theme, by its name in `resources/themes/light.json`."""
    return _colours[name]


def is_dark() -> bool:
    chosen = preferences.THEME.get()
    return chosen == "dark" if chosen else QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def apply() -> None:
    """Dress the whole application in the preferred theme and text size."""
    folder = RESOURCES / "themes"
    names = json.loads((folder / ("dark.json" if is_dark() else "light.json")).read_text(encoding="utf-8"))
    _colours.update({name: QColor(value) for name, value in names.items()})
    palette = QPalette(colour("surface"), colour("window"))
    for role, name in _PALETTE.items():
        palette.setColor(role, colour(name))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour("faint"))

    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    body = max(font.pointSizeF(), SMALLEST_BODY_POINTS) * preferences.TEXT_PERCENT.get() / 100
    font.setPointSizeF(body)
    sizes = {"body": body, "heading": body * 1.1, "title": body * 1.45}
    sheet = Template((folder / "style.qss").read_text(encoding="utf-8"))

    application = cast(QApplication, QApplication.instance())
    application.setPalette(palette)
    application.setFont(font)
    application.setStyleSheet(sheet.substitute(names | sizes, icons=ICONS.as_posix()))


def switch() -> None:
    preferences.THEME.set("light" if is_dark() else "dark")
    apply()


def resize_text(steps: int | None) -> None:
    """Make text larger or smaller by `steps`; None restores the usual size."""
    percent = 100 if steps is None else preferences.TEXT_PERCENT.get() + steps * TEXT_PERCENTS.step
    if percent in TEXT_PERCENTS:
        preferences.TEXT_PERCENT.set(percent)
        apply()


def icon(name: str, colour_name: str = "muted") -> QIcon:
    return _tinted_icon(name, colour(colour_name).name())


@cache
def _tinted_icon(name: str, tint: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", tint.encode())
    pixmap = QPixmap(ICON_PIXELS, ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing)).render(painter)
    return QIcon(pixmap)
