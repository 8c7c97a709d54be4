"""The dialog that overrides how a file is read."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QSpinBox, QWidget

from reviewapp.errors import InputError
from reviewapp.gui.widgets.controls import Choice, check_box, line_edit, paragraph
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import form
from reviewapp.tables.table import SEPARATORS, Detected, ReadOptions

DETECT = "Detect"
ENCODINGS = {
    "UTF-8": "utf-8",
    "Western European (Windows)": "cp1252",
    "Western European (DOS)": "cp850",
    "Western European (Mac)": "macintosh",
    "Central European (Windows)": "cp1250",
    "Central European (ISO)": "iso-8859-2",
    "Central European (DOS)": "cp852",
    "Baltic": "cp1257",
    "Turkish": "cp1254",
    "Cyrillic (Windows)": "cp1251",
    "Cyrillic (DOS)": "cp866",
    "Cyrillic (KOI8)": "koi8-r",
    "Greek": "cp1253",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Vietnamese": "cp1258",
    "Thai": "cp874",
    "Chinese (simplified)": "gb18030",
    "Chinese (traditional)": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
}


class _OpenChoice(Choice):
    """The usual values by name; any other can be typed."""

    def __init__(self, name: str, usual: dict[str, str], value: str | None) -> None:
        super().__init__(name, {DETECT: None, **usual}, value)
        self._named = {DETECT: None, **usual}
        self.setEditable(True)
        if value not in self._named.values():
            self.setEditText(value or "")

    def value(self) -> str | None:
        typed = self.currentText().strip() or self.currentText()  # a space can be a separator
        return self._named.get(typed, typed) or None


def ask_read_options(
    parent: QWidget, options: ReadOptions, detected: Detected | None, use: Callable[[ReadOptions], object]
) -> None:
    sheets = ", ".join(detected.sheets) if detected else ""
    sheet = line_edit("Sheet or table", sheets or DETECT, options.sheet or "")
    encoding = _OpenChoice("Encoding", ENCODINGS, options.encoding)
    separator = _OpenChoice("Separator", {name.title(): name for name in SEPARATORS}, options.separator)
    header = QSpinBox(minimum=-1, maximum=10_000)
    header.setSpecialValueText(DETECT)
    header.setValue(-1 if options.header_row is None else options.header_row)
    widths = line_edit(
        "Column widths", "For fixed-width text, such as 8, 20, 20", ", ".join(map(str, options.widths or ()))
    )
    quoted = check_box("Quotation marks enclose values", bool(options.quote))

    def accept() -> None:
        use(
            ReadOptions(
                encoding=encoding.value(),
                separator=separator.value(),
                header_row=None if header.value() < 0 else header.value(),
                sheet=sheet.text().strip() or None,
                widths=_widths(widths.text()),
                quote='"' if quoted.isChecked() else "",
            )
        )

    fields = {
        "Sheet or table": sheet,
        "Encoding": encoding,
        "Separator": separator,
        "Header row (0 for none)": header,
        "Column widths": widths,
    }
    found = f"It was read as: {detected.describe()}." if detected else "The file has not been read yet."
    Dialog(
        parent, "How to read the file", paragraph(found), form(fields), quoted, accept="Read again", on_accept=accept
    ).open()


def _widths(text: str) -> tuple[int, ...] | None:
    if not re.fullmatch(r"[\d\s,]*", text):
        raise InputError("Column widths are whole numbers, such as 8, 20, 20.")
    return tuple(map(int, re.findall(r"\d+", text))) or None
