"""The records around the pair: other candidates, others at the same address, and a search of the whole file."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QTabWidget

from reviewapp.gui.commands import Command, command_button
from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets.controls import Choice, button, line_edit, on_typing_pause, tip
from reviewapp.gui.widgets.layouts import column, holder, row
from reviewapp.gui.widgets.table import Table
from reviewapp.gui.wording import standing
from reviewapp.tables.kinds import Kind
from reviewapp.workflow import related
from reviewapp.workflow.related import Neighbour
from reviewapp.workflow.showing import PairRow, pair_rows, record_name
from reviewapp.workflow.workspace import Pair

RIVALS, HOUSEHOLD, SEARCH = range(3)
SEARCH_HINT = "Look for a partner that was never proposed."
PICK_KEYS = 9
CLOSE = 0.05  # the chance from which a rival deserves a look


class CandidateTable(Table):
    """Pairs that share one record with the pair on screen. Each row shows the other record."""

    def __init__(self, name: str, empty: str, one_file: bool, numbered: bool) -> None:
        super().__init__(name, ["Key"] * numbered + ["Chance", "Compared with", "Id", "Record"], empty)
        self._one_file, self._numbered = one_file, numbered
        self.pairs: list[Pair] = []

    def show_candidates(self, candidates: Sequence[PairRow], on_screen: Pair, hide_scores: bool) -> None:
        selected = [self.pairs[place] for place in self.selected_rows()]
        self.pairs = [each.pair for each in candidates]
        rows, known_texts = [], []
        for place, each in enumerate(candidates, 1):
            sides = [(each.left_id, each.left_text), (each.right_id, each.right_text)]
            shares_left = each.pair[0] in (on_screen if self._one_file else on_screen[:1])
            (known_id, known_text), other = sides if shares_left else sides[::-1]
            key = [str(place) if place <= PICK_KEYS else ""] * self._numbered
            rows.append([*key, standing(each, hide_scores), known_id, *other])
            known_texts.append(known_text)
        self.set_rows(rows)
        for place, text in enumerate(known_texts):
            self.mark_differences(place, self.columnCount() - 1, text)
            if self.pairs[place] in selected:
                self.selectRow(place)


class RelatedPanel(QFrame):
    picked = Signal(object)  # a pair
    none_wanted = Signal()
    opened = Signal(object)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._desk, self._hide_scores = desk, False
        self._row: PairRow | None = None
        self._subject: tuple[int, Pair] | None = None
        self._neighbours: list[Neighbour] = []
        one_file = desk.workspace.one_file
        no_rivals = f"Neither record has another candidate{' in this work packet' * desk.workspace.is_packet}."
        self.rivals = CandidateTable("Other candidates", no_rivals, one_file, True)
        self.household = Table(
            "Others at the same address", ["File", "Id", "Warning", "Record"], "Nobody else is at these addresses."
        )
        self.found = CandidateTable("Records found", SEARCH_HINT, one_file, False)
        self.search = line_edit("Find a record", "Type part of a name, an address or an id")
        self.side = Choice("Whose partner to find")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Related records")
        self.tabs.addTab(self.rivals, "")
        self.tabs.addTab(self.household, "")
        self.tabs.addTab(holder(column(row((self.search, 1), self.side, margin=3), self.found, gap=0)), "Find a record")
        self.pick_button = button("Pick this one", self._pick_selected, "quiet")
        self.none_button = command_button(Command.NONE_OF_THESE, self.none_wanted.emit, "quiet")
        self.tabs.setCornerWidget(holder(row(self.pick_button, self.none_button, gap=0)))
        self.setLayout(column(self.tabs, margin=4))
        self._connect()

    def show_around(self, pair_row: PairRow, hide_scores: bool) -> None:
        workspace = self._desk.workspace
        if (subject := (workspace.generation, pair_row.pair)) != self._subject:
            self._subject = subject
            self.search.clear()
            self.found.empty_text = SEARCH_HINT
            self.rivals.show_candidates([], pair_row.pair, hide_scores)
            self.found.show_candidates([], pair_row.pair, hide_scores)
            self.tabs.setCurrentIndex(RIVALS if self.tabs.currentIndex() == SEARCH else self.tabs.currentIndex())
        self._row, self._hide_scores = pair_row, hide_scores
        # A retrain must not renumber the candidates under the reviewer's finger.
        shown = self.rivals.pairs
        rivals = pair_rows(workspace, shown) if shown else related.rivals(workspace, pair_row.pair)
        self.rivals.show_candidates(rivals, pair_row.pair, hide_scores)
        close = 0 if hide_scores else sum(not each.verdict and (each.probability or 0) >= CLOSE for each in rivals)
        self.tabs.setTabText(RIVALS, f"Other candidates ({_count(rivals)}{f', {close} close' * bool(close)})")
        name = record_name(self._desk.workspace, "left", pair_row.pair[0])
        self.none_button.setToolTip(tip(f"No candidate is the partner of {name}"))
        self._show_household()
        self._enable_pick()

    def focus_tab(self, tab: int) -> None:
        if not self.tabs.isTabVisible(tab):
            return
        self.tabs.setCurrentIndex(tab)
        table = (self.rivals, self.household, self.found)[tab]
        table.selectRow(0)
        (self.search if tab == SEARCH else table).setFocus()

    def _connect(self) -> None:
        on_typing_pause(self.search, self._find)
        self.search.returnPressed.connect(self._focus_found)
        self.side.on_choice(self._find)
        self.tabs.currentChanged.connect(self._on_tab)
        self._desk.indexed.connect(self._show_household)
        self.household.on_activate(self._open_neighbour)
        for table in (self.rivals, self.found):
            table.on_activate(partial(self._open_candidate, table))
            table.itemSelectionChanged.connect(self._enable_pick)
        for place in range(PICK_KEYS):
            # They belong to the table, so they work only while it can be seen.
            key = QShortcut(str(place + 1), self.rivals, autoRepeat=False)
            key.activated.connect(partial(self._pick_rival, place))

    def _on_tab(self, tab: int) -> None:
        if tab == SEARCH and self._row:
            self.side.set_options(
                {f"For the first, {self._row.left_id}": "left", f"For the second, {self._row.right_id}": "right"}
            )
        self._enable_pick()

    def _show_household(self) -> None:
        workspace = self._desk.workspace
        current = self._row is not None and self._subject == (workspace.generation, self._row.pair)
        ready = current and self._desk.is_indexed
        self._neighbours = related.neighbours(workspace, self._row.pair) if self._row and ready else []
        self.household.set_rows(
            (workspace.side(each.side).name, each.id, each.warning and f"⚠ {each.warning}", each.text)
            for each in self._neighbours
        )
        self.tabs.setTabVisible(HOUSEHOLD, any(field.kind is Kind.ADDRESS for field in workspace.fields))
        warning = "⚠ " * any(each.warning for each in self._neighbours)
        self.tabs.setTabText(HOUSEHOLD, f"{warning}Same address ({_count(self._neighbours) if ready else '…'})")

    def _find(self) -> None:
        if self._row and (side := self.side.value()):
            pair = self._row.pair
            found = related.search_partners(self._desk.workspace, side, pair[side == "right"], self.search.text())
            self.found.empty_text = "No record holds all of these words." if self.search.text() else SEARCH_HINT
            self.found.show_candidates(found, pair, self._hide_scores)

    def _focus_found(self) -> None:
        if self.found.pairs:
            self.found.selectRow(0)
            self.found.setFocus()

    def _selected(self) -> Pair | None:
        table = {RIVALS: self.rivals, SEARCH: self.found}.get(self.tabs.currentIndex())
        return next((table.pairs[place] for place in table.selected_rows()), None) if table else None

    def _enable_pick(self) -> None:
        self.pick_button.setEnabled(self._selected() is not None)

    def _pick_selected(self) -> None:
        self.picked.emit(self._selected())

    def _pick_rival(self, place: int) -> None:
        if place < len(self.rivals.pairs):
            self.picked.emit(self.rivals.pairs[place])

    def _open_candidate(self, table: CandidateTable, place: int) -> None:
        self.opened.emit(table.pairs[place])

    def _open_neighbour(self, place: int) -> None:
        """Put the neighbour in the place of the record that it lives with."""
        assert self._row is not None
        (left, right), neighbour = self._row.pair, self._neighbours[place]
        self.opened.emit((neighbour.number, right) if neighbour.side == "left" else (left, neighbour.number))


def _count(listed: Sequence[object]) -> str:
    return f"{len(listed)}+" if len(listed) == related.SHOWN else str(len(listed))
