"""Rows, columns and forms, written as nested calls."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from reviewapp.gui.widgets.controls import label

GAP = 8
PAGE_MARGIN = 14
STRETCH = None

Part = QWidget | QLayout | None
Item = Part | tuple[QWidget | QLayout, int]  # with its share of the spare room


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


class FoldingRow(QWidget):
    """Panels side by side or, where large text or a small screen leaves no room for that, one above the other."""

    def __init__(self, *shares: tuple[QWidget, int], gap: int = GAP) -> None:
        super().__init__()
        self._panels, self._box = [panel for panel, _ in shares], row(*shares, gap=gap)
        self.setLayout(self._box)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(self._widths()), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            fits = sum(self._widths()) + self._box.spacing() * (len(self._panels) - 1) <= self.width()
            self._box.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)
        return super().event(event)

    def _widths(self) -> list[int]:
        return [panel.minimumSizeHint().width() for panel in self._panels]


def form(fields: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=12, verticalSpacing=GAP)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        layout.addRow(label(name), field)
        if isinstance(field, QWidget) and not field.accessibleName():
            field.setAccessibleName(name)
    return layout


def splitter(*shares: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Panels whose border the user can drag."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal, handleWidth=GAP)
    widget.setChildrenCollapsible(False)
    for panel, _ in shares:
        widget.addWidget(panel)
    widget.setSizes([100 * share for _, share in shares])  # far above any minimum, so that they are kept in ratio
    return widget


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def tabs(pages: Mapping[str, QLayout]) -> QTabWidget:
    widget = QTabWidget()
    widget.setAccessibleName(" and ".join(pages))
    for title, layout in pages.items():
        layout.setContentsMargins(0, GAP, 0, 0)
        widget.addTab(holder(layout), title)
    return widget


def scrolling(content: QWidget, *, focusable: bool = False) -> QScrollArea:
    """`content` at the size of the area, scrolling only where it cannot shrink to fit."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if focusable else Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


def _filled[Box: QBoxLayout](layout: Box, items: tuple[Item, ...], gap: int, margin: int) -> Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        elif part is not None:
            layout.addWidget(part, share)
    return layout
