"""The manual and the shortcut sheet, both offline."""

from itertools import groupby
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QGridLayout, QListWidget, QTextBrowser, QWidget

from reviewapp.gui import theme
from reviewapp.gui.commands import OTHER_KEYS, Command
from reviewapp.gui.widgets.controls import label
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from reviewapp.resource_files import RESOURCES

MANUAL = RESOURCES.parent / "docs"  # beside the resources, in a checkout and in a wheel alike
FIRST_PAGE = "clerk-guide.md"
SHEET_COLUMNS = (("Decide", "Moving about"), ("Records", "List"), ("File", "View", "Help"))


class ManualView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.document().setDocumentMargin(18)
        self.anchorClicked.connect(self._follow)

    def show_page(self, path: Path, heading: str = "") -> None:
        self.setSource(QUrl.fromLocalFile(path), QTextDocument.ResourceType.MarkdownResource)
        self._space_out()
        block = self.document().begin()
        while heading and block.isValid():
            if block.blockFormat().headingLevel() and _slug(block.text()) == _slug(heading):
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top))
                return
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Screenshots are scaled to the page."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage.fromData(super().loadResource(kind, name))
        ratio = self.devicePixelRatioF()
        width = min(image.width(), self.viewport().width() - 60)
        image = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def _follow(self, link: QUrl) -> None:
        target = self.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
        elif (path := Path(target.toLocalFile())).suffix == ".md" and path.is_file():
            self.show_page(path, target.fragment())

    def _space_out(self) -> None:
        """Qt sets Markdown without room above headings or inside tables."""
        cursor = QTextCursor(self.document())
        while cursor.movePosition(QTextCursor.MoveOperation.NextBlock):
            if (look := cursor.blockFormat()).headingLevel():
                look.setTopMargin(20)
                cursor.setBlockFormat(look)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                grid = frame.format()
                grid.setCellPadding(5)
                grid.setBorderBrush(theme.colour("line"))
                grid.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                frame.setFormat(grid)
        # Qt lays a page out lazily, and changes made meanwhile leave some paragraphs with no height.
        self.document().markContentsDirty(0, self.document().characterCount())


class Manual(QDialog):
    """A window of its own, so that it can stay open beside the work."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("reviewapp manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * 0.88)
        self.pages = sorted(MANUAL.glob("*.md"), key=lambda page: (page.name != FIRST_PAGE, _title(page)))
        self.view = ManualView()
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setAccessibleName("Contents")
        self.contents.addItems([_title(page) for page in self.pages])
        self.contents.currentRowChanged.connect(lambda place: self.view.show_page(self.pages[place]))
        self.setLayout(row((self.contents, 1), (self.view, 4), margin=8))

    def show_topic(self, topic: str) -> None:
        """`topic` is a page's file name, and perhaps `#` and a heading."""
        name, _, heading = topic.partition("#")
        self.show()
        self.contents.setCurrentRow(self.pages.index(MANUAL / name))
        self.view.show_page(MANUAL / name, heading)
        self.view.setFocus()


def show_shortcuts(parent: QWidget) -> None:
    groups = {
        menu: {command.key_text: command.value.text.rstrip("…") for command in commands if command.value.keys}
        for menu, commands in groupby(Command, lambda command: command.value.menu)
    } | {"Moving about": OTHER_KEYS}
    columns = [column(_key_grid({name: groups[name] for name in names}), STRETCH) for names in SHEET_COLUMNS]
    sheet = holder(row(*columns, gap=28))
    dialog = Dialog(parent, "Keyboard shortcuts", (scrolling(sheet, focusable=True), 1))
    dialog.resize((sheet.sizeHint() + dialog.minimumSizeHint()).boundedTo(parent.size()))
    dialog.open()


def _key_grid(groups: dict[str, dict[str, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(3)
    for name, keys in groups.items():
        grid.addWidget(label(name, "heading"), grid.rowCount(), 0, 1, 2)
        for key, meaning in keys.items():
            grid.addWidget(label(key, "key"), grid.rowCount(), 0, Qt.AlignmentFlag.AlignLeft)
            grid.addWidget(label(meaning), grid.rowCount() - 1, 1)
        grid.setRowMinimumHeight(grid.rowCount(), 8)
    return grid


def _title(page: Path) -> str:
    return page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def _slug(heading: str) -> str:
    return "".join(letter for letter in heading.lower() if letter.isalnum())
