"""The Review page, where a clerk spends the day. It passes each key to `workflow.review` and shows what follows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from reviewapp.gui import preferences
from reviewapp.gui.commands import Command, Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.review import related
from reviewapp.gui.pages.review.conflict_dialog import settle_conflict
from reviewapp.gui.pages.review.guidance import Finished, Notice
from reviewapp.gui.pages.review.pair_card import PairCard
from reviewapp.gui.pages.review.pair_list import PairList
from reviewapp.gui.pages.review.progress_strip import ProgressStrip
from reviewapp.gui.widgets.answer_bar import AnswerBar
from reviewapp.gui.widgets.layouts import column, holder, splitter
from reviewapp.gui.widgets.list_beside import ListBeside
from reviewapp.gui.wording import VERDICTS
from reviewapp.store.decisions import Answer
from reviewapp.workflow.conflicts import Conflict
from reviewapp.workflow.pair_detail import PairDetail, pair_detail
from reviewapp.workflow.queue import Order
from reviewapp.workflow.showing import pair_name, record_name
from reviewapp.workflow.workspace import Pair

FEW_FIELDS = 6
USUAL_SHARE, FEW_FIELDS_SHARE, SEARCH_SHARE = 26, 34, 45  # percent of the height, for the related records
ROOMY_LINES = 32  # of text, in the height of the page
RELATED_LINES = 5  # the least that shows a candidate


class ReviewPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.review = desk.review
        self.detail: PairDetail | None = None
        self.hide_scores = preferences.HIDE_SCORES.get()
        self._share = USUAL_SHARE
        self.list = PairList(desk)
        self.progress = ProgressStrip(self.review, self._set_order)
        self.notice = Notice(desk, self._set_order)
        self.card = PairCard(desk, self._withdraw)
        self.answers = AnswerBar(self._answer, self._skip)
        self.related = self._make_related()
        self.finished = Finished(desk, self._set_order)
        question = holder(column((self.card, 1), self.answers))
        self._work = splitter((question, 100 - USUAL_SHARE), (self.related, USUAL_SHARE), vertical=True)
        self._states = QStackedWidget()
        self._states.addWidget(self._work)
        self._states.addWidget(self.finished)
        main = holder(column(self.progress, self.notice, (self._states, 1)))
        self._panels = ListBeside(self, self.list, main, desk.say)
        self.setFocusProxy(self.card.view)

        self.list.went.connect(desk.changed)
        self.related.picked.connect(self._pick)
        self.related.opened.connect(self._open)
        self.related.none_wanted.connect(self._none_of_these)
        self.related.tabs.currentChanged.connect(self._fit)
        self.answers.note.returnPressed.connect(self._keep_remarks)
        self.answers.reason.on_choice(self._keep_remarks)
        QShortcut("Esc", self).activated.connect(self.card.view.setFocus)

    def refresh(self) -> None:
        # Read by read, each could have to wait while the worker saves another piece of its scores.
        with self.desk.workspace.database.snapshot():
            self._show_current()

    def handlers(self) -> Handlers:
        always: Handlers = {
            Command.NEXT: partial(self.list.items.step, +1),
            Command.PREVIOUS: partial(self.list.items.step, -1),
            Command.QUEUE: lambda: self._set_order(self.review.order),
            Command.ORDER: lambda: self._set_order(Order.CLEAR if self.review.order is Order.TEACH else Order.TEACH),
            Command.SEARCH: partial(self._in_the_list, self.list.focus_search),
            Command.FILTER: partial(self._in_the_list, self.list.ask_filters),
            Command.NEXT_ZONE: partial(self._in_the_list, self.list.next_zone),
            Command.BULK: self.list.ask_bulk,
            Command.LIST: self._panels.switch_list,
            Command.SCORES: self._switch_scores,
        }
        on_a_pair: dict[Command, Callable[[], object]] = {
            Command.RIVALS: partial(self.related.focus_tab, related.RIVALS),
            Command.HOUSEHOLD: partial(self.related.focus_tab, related.HOUSEHOLD),
            Command.FIND_PARTNER: partial(self.related.focus_tab, related.SEARCH),
            Command.NONE_OF_THESE: self._none_of_these,
            Command.COPY: self.card.view.copy,
        }
        if self.detail and any(each.masked for each in (*self.detail.fields, *self.detail.others)):
            on_a_pair[Command.REVEAL] = self.card.reveal
        return {**always, **on_a_pair, **self.answers.handlers} if self.detail else always

    def showEvent(self, event: QShowEvent) -> None:
        if self.notice.look_for_conflicts():
            self.notice.refresh(self.review.progress())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _show_current(self) -> None:
        pair, before = self.review.current, self.detail
        self.detail = detail = pair_detail(self.desk.workspace, pair) if pair else None
        self._states.setCurrentWidget(self._work if detail else self.finished)
        if detail:
            # A retrain that lands while a note is being typed must leave it be.
            if not before or (before.row.pair, before.decision) != (pair, detail.decision):
                self.answers.show_remarks(detail.decision)
            self.card.show_pair(detail, self.hide_scores)
            self.related.show_around(detail.row, self.hide_scores)
        progress = self.progress.refresh()
        if not detail:
            self.finished.refresh(progress)
        self.notice.refresh(progress)
        self.list.refresh(pair, self.hide_scores)

    def _fit(self) -> None:
        """With large text or a small screen, the related records give way to the pair."""
        room, line = (self.parentWidget() or self).size(), self.fontMetrics().height()
        self.related.setMinimumHeight(RELATED_LINES * line)
        share = FEW_FIELDS_SHARE if len(self.desk.workspace.model.fields) <= FEW_FIELDS else USUAL_SHARE
        if room.height() < ROOMY_LINES * line:
            share = SEARCH_SHARE if self.related.tabs.currentIndex() == related.SEARCH else 1
        if share != self._share:  # or a border that the user has dragged would spring back
            self._share = share
            self._work.setSizes([100 * (100 - share), 100 * share])

    def _make_related(self) -> related.RelatedPanel:
        return related.RelatedPanel(self.desk)

    def _also(self) -> list[int]:
        """The other left records that an answer covers."""
        return []

    def _answer(self, verdict: Answer) -> None:
        assert self.detail is not None
        pair = self.detail.row
        conflict = self.review.answer(verdict, *self.answers.remarks(), also=self._also())
        self._after(conflict, f"{VERDICTS[verdict][0]}: {pair_name(self.desk.workspace, pair.pair)}.")

    def _pick(self, pair: Pair) -> None:
        conflict = self.review.pick(pair, *self.answers.remarks(), also=self._also())
        self._after(conflict, f"{VERDICTS['match'][0]}: {pair_name(self.desk.workspace, pair)}.")

    def _none_of_these(self) -> None:
        assert self.detail is not None
        self.review.none_of_these("left", *self.answers.remarks())
        name = record_name(self.desk.workspace, "left", self.detail.row.pair[0])
        self._after(None, f"✕ No candidate is the partner of {name}.")

    def _withdraw(self) -> None:
        self.review.withdraw()
        self._after(None, "Took the answer back.")

    def _keep_remarks(self) -> None:
        """On an answered pair they are saved now; on another, with the answer to come."""
        self.card.view.setFocus()
        if self.detail and self.detail.decision:
            self.review.annotate(*self.answers.remarks())
            self._after(None, "Saved the note.")

    def _after(self, conflict: Conflict | None, done: str) -> None:
        if conflict:
            settle_conflict(self, self.desk, conflict)
            return
        self.card.view.setFocus()
        self.answers.show_remarks(self.detail.decision if self.detail else None)
        self.desk.answered()
        self.desk.say(f"{done}  {Command.UNDO.key_text} undoes it.")

    def _skip(self) -> None:
        self.review.skip()
        self.desk.say("Skipped. That pair will come round again.")
        self.desk.changed.emit()

    def _open(self, pair: Pair) -> None:
        self.desk.show_pair(*pair)

    def _set_order(self, order: Order) -> None:
        self.review.set_order(order)
        self.card.view.setFocus()
        self.desk.changed.emit()

    def _in_the_list(self, act: Callable[[], object]) -> None:
        self.list.show()
        act()

    def _switch_scores(self) -> None:
        self.hide_scores = not self.hide_scores
        preferences.HIDE_SCORES.set(self.hide_scores)
        self.refresh()
