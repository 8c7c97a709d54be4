"""The layout of one pair: a line for each field, with its name, two values, evidence and waterfall step."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from reviewapp.gui.theme import colour
from reviewapp.gui.widgets.marked_text import MarkedText
from reviewapp.gui.widgets.waterfall import Waterfall
from reviewapp.gui.wording import last_step, model_view
from reviewapp.matching.results import Agreement
from reviewapp.tables.kinds import Kind
from reviewapp.workflow.differences import Span, differences
from reviewapp.workflow.pair_detail import FieldRow, PairDetail
from reviewapp.workflow.team_masking import DIFFERENT

LONGEST_VALUE = 10_000  # characters shown
MOST_FIXED_FIELDS = 10
VALUE_SCALE = 1.15  # where there is room, the values are the largest text
PADDING = 4
GUTTER = 10
NAME, LEFT, RIGHT, SIGN, WORDS, CHART = range(6)

_SIGNS = {
    Agreement.SAME: ("=", "good"),
    Agreement.SIMILAR: ("≈", "warning"),
    Agreement.DIFFERENT: ("≠", "bad"),
    Agreement.MISSING: ("–", "muted"),
}
_WORDY = (Kind.LONG_TEXT, Kind.ORGANISATION)


@dataclass(frozen=True)
class Cell:
    column: int
    text: str
    ink: str = "text"
    marks: Sequence[Span] = ()
    look: Literal["plain", "bold", "value"] = "plain"
    span: int = 1  # columns


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    texts: Sequence[MarkedText]
    top: float
    bottom: float
    step: int | None  # of the waterfall
    shaded: bool
    masked_field: str


class PairSheet:
    def __init__(self, detail: PairDetail, names: tuple[str, str], font: QFont, width: int, blind: bool) -> None:
        self.width, self.height = width, 0.0
        self.lines: list[Line] = []
        # Among many fields, those with nothing to compare would push the evidence off the screen.
        crowded = len(detail.fields) > MOST_FIXED_FIELDS
        wordy = any(field.kind in _WORDY for field in detail.fields)
        self._fonts = _fonts(font, 1 if crowded or wordy else VALUE_SCALE)
        self._explained = not blind and detail.context_weight is not None
        self._edges = self._column_edges(detail, blind, wordy)
        self._weights: list[float] = []
        self._add_heading(detail, names)
        aside = [each for each in detail.fields if crowded and each.agreement is Agreement.MISSING]
        self._add_fields([each for each in detail.fields if each not in aside], self._explained)
        if self._explained:
            self._add_total(detail)
        if any(map(_has_values, (*aside, *detail.others))):
            self._add([Cell(NAME, "Not compared", "muted", span=3)], shaded=True)
            self._add_fields((*aside, *detail.others), explained=False)
        if blank := [field.name for field in (*detail.fields, *detail.others) if not _has_values(field)]:
            self._add([Cell(NAME, f"Blank in both: {', '.join(blank)}", "muted", span=6)])
        self._waterfall = Waterfall(self._weights)

    def as_text(self, separator: str) -> str:
        return "\n".join(separator.join(cell.text for cell in line.cells if cell.column != SIGN) for line in self.lines)

    def masked_field_at(self, y: float) -> str:
        return next((line.masked_field for line in self.lines if line.top <= y < line.bottom), "")

    def paint(self, painter: QPainter, top: float, bottom: float) -> None:
        for line in self.lines:
            if line.bottom < top or line.top > bottom:
                continue
            area = QRectF(0, line.top, self.width, line.bottom - line.top)
            if line.shaded:
                painter.fillRect(area, colour("shade"))
            if line is not self.lines[-1]:
                painter.fillRect(QRectF(0, line.bottom - 1, self.width, 1), colour("line"))
            baseline = line.top + PADDING + max(text.ascent for text in line.texts)
            for cell, text in zip(line.cells, line.texts, strict=True):
                text.paint(painter, self._edges[cell.column], baseline - text.ascent)
            if line.step is not None:
                chart = area.adjusted(self._edges[CHART], 0, -GUTTER, 0)
                self._waterfall.paint_step(painter, line.step, chart, baseline - painter.fontMetrics().ascent())

    def _column_edges(self, detail: PairDetail, blind: bool, wordy: bool) -> list[float]:
        """They depend on the project's fields and never on this pair's values, so the eye knows where to look."""
        metrics = QFontMetricsF(self._fonts["plain"])
        longest = max((metrics.horizontalAdvance(each.name) for each in (*detail.fields, *detail.others)), default=0)
        name = min(longest + 2 * GUTTER, 0.15 * self.width)
        words, chart = (0.0, 0.0) if blind else (0.2, 0.12) if wordy else (0.28, 0.16)
        evidence = [0 if blind else metrics.height(), words * self.width, chart * self.width]
        value = (self.width - GUTTER - name - sum(evidence)) / 2
        return list(accumulate([GUTTER, name, value, value, *evidence]))

    def _add_heading(self, detail: PairDetail, names: tuple[str, str]) -> None:
        ids = detail.row.left_id, detail.row.right_id
        cells = [
            Cell(column, f"{record_id} in {name}" if name else record_id, look="bold")
            for column, name, record_id in zip((LEFT, RIGHT), names, ids, strict=True)
        ]
        if self._explained:
            self._add([*cells, Cell(WORDS, "before looking", "muted")], detail.prior_weight, shaded=True)
        else:
            self._add(cells, shaded=True)

    def _add_fields(self, fields: Sequence[FieldRow], explained: bool) -> None:
        for field in filter(_has_values, fields):
            left, right = _shortened(field.left), _shortened(field.right)
            left_marks, right_marks = _marks(field, left, right, explained)
            name = Cell(NAME, f"{field.name} (reveal)", "accent") if field.masked else Cell(NAME, field.name, "muted")
            cells = [name, _value(LEFT, left, left_marks), _value(RIGHT, right, right_marks)]
            if field.agreement and field.left_out and not explained:  # there is nothing else to go on
                cells[1:] = [Cell(LEFT, f"Left out, but it {field.evidence.removeprefix(field.name).strip()}", span=2)]
            elif field.agreement and explained:
                sign, ink = _SIGNS[field.agreement]
                words = field.evidence.removeprefix(field.name).strip()
                cells += [Cell(SIGN, sign, ink, look="bold"), Cell(WORDS, words, ink)]
            self._add(cells, field.weight if explained else None, masked_field=field.name if field.masked else "")

    def _add_total(self, detail: PairDetail) -> None:
        rest = (detail.row.weight or 0) - sum(self._weights)
        self._add([Cell(NAME, last_step(detail.row, rest), "muted", span=5)], rest)
        self._add(
            [Cell(NAME, f"All together: {model_view(detail.row)} likely to be a match", look="bold", span=5)],
            total=True,
        )

    def _add(
        self,
        cells: Sequence[Cell],
        weight: float | None = None,
        *,
        shaded: bool = False,
        total: bool = False,
        masked_field: str = "",
    ) -> None:
        texts = [
            MarkedText(
                cell.text,
                self._fonts[cell.look],
                max(self._edges[cell.column + cell.span] - self._edges[cell.column] - GUTTER, GUTTER),
                cell.ink,
                cell.marks,
            )
            for cell in cells
        ]
        step = len(self._weights) if total or weight is not None else None
        if weight is not None:
            self._weights.append(weight)
        bottom = self.height + round(max(text.height for text in texts)) + 2 * PADDING
        self.lines.append(Line(cells, texts, self.height, bottom, step, shaded, masked_field))
        self.height = bottom


def _fonts(plain: QFont, value_scale: float) -> dict[str, QFont]:
    bold, value = QFont(plain), QFont(plain)
    bold.setWeight(QFont.Weight.DemiBold)
    value.setPointSizeF(plain.pointSizeF() * value_scale)
    return {"plain": plain, "bold": bold, "value": value}


def _has_values(field: FieldRow) -> bool:
    return bool(field.left.strip() or field.right.strip())


def _marks(field: FieldRow, left: str, right: str, explained: bool) -> Sequence[Sequence[Span]]:
    if field.masked:
        return [[found.span() for found in re.finditer(f"{DIFFERENT}+", symbols)] for symbols in (left, right)]
    # "M" against "Male" is no difference; nor is a placeholder, where the evidence says that it is one.
    alike = field.agreement is Agreement.SAME or (explained and field.agreement is Agreement.MISSING)
    return ((), ()) if alike else differences(left, right)


def _value(column: int, text: str, marks: Sequence[Span]) -> Cell:
    return Cell(column, text, marks=marks, look="value") if text else Cell(column, "—", "faint")


def _shortened(text: str) -> str:
    text = text.strip()
    hidden = len(text) - LONGEST_VALUE
    return text if hidden <= 0 else f"{text[:LONGEST_VALUE]}… ({hidden:,} more characters)"
