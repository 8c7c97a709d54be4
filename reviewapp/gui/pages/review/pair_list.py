"""The ranked list of pairs: by zone, searched, filtered and sorted."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame

from reviewapp.gui.desk import Desk
from reviewapp.gui.pages.review.bulk_dialog import BulkDialog
from reviewapp.gui.pages.review.filter_dialog import ask_filters, count_filters
from reviewapp.gui.widgets.controls import Choice, ElidedLabel, button, line_edit, on_typing_pause
from reviewapp.gui.widgets.layouts import column, holder, row
from reviewapp.gui.widgets.long_list import Item, LongList
from reviewapp.gui.wording import VERDICTS, standing
from reviewapp.matching.zones import Zone
from reviewapp.workflow import linking, ranked_list, showing
from reviewapp.workflow.queue import Order
from reviewapp.workflow.ranked_list import Query
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Pair

LONGEST_ROUTE = 5000  # pairs followed from one click, before the queue takes over again

ZONE_NAMES = {Zone.LINK: "Links", Zone.POSSIBLE: "Possible", Zone.NONLINK: "Non-links", None: "All"}
SORTS = {
    "Likeliest first": ("weight", True),
    "Least likely first": ("weight", False),
    "Most doubtful first": ("doubt", True),
    "Answered first": ("verdict", True),
    "First record, A to Z": ("left", False),
    "Second record, A to Z": ("right", False),
    "First id": ("left_id", False),
    "Second id": ("right_id", False),
}


class PairList(QFrame):
    went = Signal()  # the user chose a pair here, and the review is on it

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._desk = desk
        self.query = Query(zone=None if desk.workspace.is_packet else Zone.POSSIBLE)
        self.indexes = np.empty(0, np.intp)
        self._hide_scores = False
        self._current: Pair | None = None
        self._listed_for: np.ndarray | None = None  # the zones, which are new after a retrain or a moved threshold
        self.zones = {zone: button("", partial(self._ask, zone=zone), "segment") for zone in ZONE_NAMES}
        self._group = QButtonGroup(self)
        for each in self.zones.values():
            each.setCheckable(True)
            self._group.addButton(each)
        zone_bar = holder(row(*self.zones.values(), gap=3))
        zone_bar.setHidden(desk.workspace.is_packet)
        self.search = line_edit("Search the pairs", "Search  ( / )")
        self.search.setClearButtonEnabled(True)
        on_typing_pause(self.search, self._search)
        self.search.returnPressed.connect(self._open_first_found)
        self.sort = Choice("Order of the list", SORTS)
        self.sort.on_choice(lambda: self._ask(sort=self.sort.value()[0], descending=self.sort.value()[1]))
        self.filter_button = button("Filter…", self.ask_filters, "quiet")
        self.items = LongList("Pairs", "")
        self.items.chosen.connect(self._follow)
        self.count = ElidedLabel()
        self.bulk_button = button("Decide all…", self.ask_bulk, "quiet")
        footer = row((self.count, 1), self.bulk_button)
        controls = row((self.sort, 1), self.filter_button, gap=4)
        self.setLayout(column(zone_bar, self.search, controls, (self.items, 1), footer, gap=6, margin=8))

    def refresh(self, current: Pair | None, hide_scores: bool) -> None:
        workspace, review = self._desk.workspace, self._desk.review
        self._hide_scores = hide_scores
        if self._listed_for is not workspace.zones or self.query.verdict:
            self._select()
        # A pair's place in the list would give its score away.
        self._current = None if hide_scores and not review.is_following else current
        self._highlight(scroll=review.is_following or review.order is Order.CLEAR)
        self.items.fetch_again()

    def next_zone(self) -> None:
        shown = [each.isChecked() for each in self.zones.values()].index(True)
        self._ask(zone=list(self.zones)[(shown + 1) % len(self.zones)])

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def ask_filters(self) -> None:
        ask_filters(self, self._desk.workspace, self.query, self.show_query)

    def ask_bulk(self) -> None:
        BulkDialog(self, self._desk, self.query).open()

    def show_query(self, query: Query) -> None:
        self.query = query
        self._select()
        self.items.scrollToTop()
        self._highlight(scroll=False)

    def _ask(self, **changes: Any) -> None:
        self.show_query(replace(self.query, **changes))

    def _search(self) -> None:
        # Whoever looks for a name does not know which zone it is in.
        starting = self.search.text() and not self.query.text
        self._ask(text=self.search.text(), zone=None if starting else self.query.zone)

    def _open_first_found(self) -> None:
        self.items.select(None)
        self.items.step(0)
        self.items.setFocus()

    def _select(self) -> None:
        workspace = self._desk.workspace
        fields = {field.name for field in workspace.model.fields}
        self.query = replace(self.query, agreement=tuple(each for each in self.query.agreement if each[0] in fields))
        self.indexes, self._listed_for = ranked_list.select(workspace, self.query), workspace.zones
        self.items.set_items(len(self.indexes), self._fetch)
        filters = count_filters(self.query)
        self.items.empty_text = "No pair fits this search." if filters or self.query.text else "No pairs in this zone."
        self.filter_button.setText(f"Filter ({filters})…" if filters else "Filter…")
        self.count.setText(counted(len(self.indexes), "pair"))
        self.bulk_button.setEnabled(len(self.indexes) > 0)
        counts = ranked_list.zone_counts(workspace)
        for zone, each in self.zones.items():
            each.setText(f"{ZONE_NAMES[zone]}\n{len(workspace.scores) if zone is None else counts[zone]:,}")
            if zone == self.query.zone:
                each.setChecked(True)

    def _highlight(self, scroll: bool) -> None:
        index = None if self._current is None else linking.index_of(self._desk.workspace, self._current)
        places = np.flatnonzero(self.indexes == index) if index is not None else np.empty(0)
        self.items.select(int(places[0]) if len(places) else None, scroll)

    def _fetch(self, start: int, stop: int) -> list[Item]:
        workspace = self._desk.workspace
        if self._listed_for is not workspace.zones:  # asked for by a screen reader while another page was shown
            return [Item("", "")] * (stop - start)
        return [
            Item(
                pair.left_text,
                pair.right_text,
                standing(pair, self._hide_scores),
                VERDICTS[pair.verdict][1] if pair.verdict else None,
            )
            for pair in showing.scored_rows(workspace, self.indexes[start:stop])
        ]

    def _follow(self, place: int) -> None:
        self._desk.review.follow(self.indexes[place : place + LONGEST_ROUTE])
        self.went.emit()
