"""What every page of an open project has in common."""

from PySide6.QtWidgets import QWidget

from reviewapp.gui.commands import Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets.layouts import PAGE_MARGIN, Item, column


class Page(QWidget):
    """Built when first visited. It shows the workflow's state and passes on what the user does; it decides nothing."""

    holds_learning = False  # whether automatic retrains wait until the page is left
    undoes_answers = True  # false where Ctrl+Z would be meant for something else, and take an answer back unseen

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    def lay_out(self, *items: Item) -> None:
        self.setLayout(column(*items, gap=10, margin=PAGE_MARGIN))

    def heightForWidth(self, width: int) -> int:
        """The least that will do. Qt answers with the preferred height, and would scroll a page that fits."""
        layout = self.layout()
        return layout.minimumHeightForWidth(width) if layout else -1

    def refresh(self) -> None:
        """Called when the page is shown, and on every change to the project while it is."""

    def handlers(self) -> Handlers:
        """The commands that this page answers to. Asked again after each `refresh`."""
        return {}
