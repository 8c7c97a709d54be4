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


def ask_read_options(
    parent: QWidget, options: ReadOptions, detected: Detected | None, use: Callable[[ReadOptions], object]
) -> None:
    sheets = ", ".join(detected.sheets) if detected else ""
    sheet = line_edit("Sheet or table", sheets or DETECT, options.sheet or "")
    encoding = line_edit("Encoding", f"{DETECT}, or a name such as utf-8 or cp1252", options.encoding or "")
    separator = Choice("Separator", {DETECT: None} | {name.title(): name for name in SEPARATORS}, options.separator)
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
                encoding=encoding.text().strip() or None,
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
