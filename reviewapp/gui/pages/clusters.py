"""One file's duplicates, a whole group at a time, weakest first."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtGui import QHideEvent, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QWidget

from reviewapp.errors import InputError
from reviewapp.gui import preferences
from reviewapp.gui.commands import Command, Handlers, command_button
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.widgets.controls import ElidedLabel, label, line_edit, on_typing_pause
from reviewapp.gui.widgets.layouts import STRETCH, column, holder, row, splitter
from reviewapp.gui.widgets.list_beside import ListBeside
from reviewapp.gui.widgets.long_list import Item, LongList
from reviewapp.gui.widgets.panels import Card, EmptyState
from reviewapp.gui.widgets.table import Table
from reviewapp.gui.wording import chance
from reviewapp.matching.results import probability
from reviewapp.workflow import related, showing
from reviewapp.workflow.clusters import Cluster, Clusters
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace


class ClustersPage(Page):
    holds_learning = True  # a retrain could change a group's members just as the reviewer confirms it

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.cluster: Cluster | None = None
        self._place = 0
        self._subject: object = None
        self._targets: list[int] = []  # a record of each group in `self.others`
        self.groups = LongList("Groups, weakest first", "No duplicates were found.")
        self.groups.chosen.connect(lambda place: self._show(self._clusters[place]))
        self.count = ElidedLabel()
        self.question = ElidedLabel(role="title")
        self.members = Table("Records of the group")
        self.members.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.others = Table(
            "Other groups", ["Chance", "Records", "Id", "Record"], "No other record comes near this group."
        )
        self.search = line_edit("Find another group", "Find any record  ( / )")
        on_typing_pause(self.search, self._show_others)
        self.search.returnPressed.connect(self._focus_others)
        self.empty = EmptyState("clusters", "No duplicates yet", "Groups appear here as pairs are linked or confirmed.")
        self._states = QStackedWidget()
        self._states.addWidget(self._build_work_area())
        self._states.addWidget(self.empty)
        listing = Card("", label("Weakest first", "heading"), (self.groups, 1), self.count, margin=8)
        self._panels = ListBeside(self, listing, self._states, desk.say)
        self.setFocusProxy(self.members)
        QShortcut("Esc", self).activated.connect(self.members.setFocus)

    def refresh(self) -> None:
        """The group on screen stays, wherever a retrain has put it in the list."""
        self._clusters = clusters = Clusters(self.desk.workspace)
        self.groups.set_items(len(clusters), self._fetch)
        self.count.setText(f"{counted(len(clusters), 'group')} · {clusters.confirmed:,} confirmed")
        self._states.setCurrentIndex(0 if len(clusters) else 1)
        place = None
        if self.cluster and self.cluster.members[0] < len(self.desk.workspace.left):  # a refresh may have removed it
            place = clusters.position_of(self.cluster.members[0])
        if place is None:
            place = self._place if self._place < len(clusters) - clusters.confirmed else 0
        self.groups.select(place if len(clusters) else None)
        self._show(clusters[place] if len(clusters) else None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._subject = None  # another page may mask a column

    def handlers(self) -> Handlers:
        if self.cluster is None:
            return {}
        return {
            Command.MATCH: self._confirm,
            Command.NONMATCH: self._dissolve,
            Command.SPLIT: self._split,
            Command.MOVE: self._move,
            Command.MERGE: self._merge,
            Command.SKIP: lambda: self.groups.step(+1),
            Command.NEXT: lambda: self.groups.step(+1),
            Command.PREVIOUS: lambda: self.groups.step(-1),
            Command.LIST: self._panels.switch_list,
            Command.RIVALS: self._focus_others,
            Command.SEARCH: self.search.setFocus,
            Command.FIND_PARTNER: self.search.setFocus,
        }

    def _build_work_area(self) -> QWidget:
        verdicts = [
            command_button(Command.MATCH, self._confirm, "good", "✓ All the same"),
            command_button(Command.NONMATCH, self._dissolve, "bad", "✕ All different"),
            command_button(Command.SPLIT, self._split, text="Split off selected"),
            command_button(Command.SKIP, lambda: self.groups.step(+1), text="Skip"),
        ]
        for each in verdicts:
            each.setProperty("large", True)
        joining = row(
            label("Near this group", "heading"),
            (self.search, 1),
            command_button(Command.MERGE, self._merge, "quiet", "Merge with it"),
            command_button(Command.MOVE, self._move, "quiet", "Move selected there"),
        )
        group = holder(column((Card("", self.question, (self.members, 1)), 1), row(*verdicts, STRETCH)))
        return splitter((group, 68), (Card("", joining, (self.others, 1), margin=8), 32), vertical=True)

    def _fetch(self, start: int, stop: int) -> list[Item]:
        items = []
        for cluster in map(self._clusters.__getitem__, range(start, stop)):
            [text] = showing.record_texts(self.desk.workspace, "left", cluster.members[:1])
            badge = "✓ Confirmed" if cluster.confirmed else _chance(cluster.weakest)
            items.append(
                Item(counted(len(cluster.members), "record"), text, badge, "good" if cluster.confirmed else None)
            )
        return items

    def _show(self, cluster: Cluster | None) -> None:
        self.cluster, self._place = cluster, self.groups.selected or 0
        if cluster is None:
            return
        size = len(cluster.members)
        self.question.setText(
            f"These {size:,} are confirmed as the same" if cluster.confirmed else f"Are these {size:,} the same?"
        )
        if (subject := (self.desk.workspace.generation, cluster.members)) != self._subject:
            self._subject = subject
            self.search.clear()
            show = _show_mentions if showing.is_mention(self.desk.workspace, "left") else _show_members
            show(self.members, self.desk.workspace, cluster.members)
        self._show_others()

    def _show_others(self) -> None:
        workspace, cluster = self.desk.workspace, self._on_screen()
        if text := self.search.text().strip():
            found = [
                (number, "")
                for number in related.search_records(workspace, "left", text)
                if number not in cluster.members
            ]
        else:
            found = [(other.members[0], _chance(weight)) for other, weight in self._clusters.near(cluster)]
        self._targets = [number for number, _ in found]
        own, *texts = showing.record_texts(workspace, "left", [cluster.members[0], *self._targets])
        are_mentions = showing.is_mention(workspace, "left")
        self.others.set_rows(
            (likelihood, len(self._clusters.of(number).members), workspace.left.id_of(number), text)
            for (number, likelihood), text in zip(found, texts, strict=True)
        )
        self.others.setColumnHidden(2, are_mentions)
        for place in range(0 if are_mentions else len(found)):
            self.others.mark_differences(place, 3, own)

    def _focus_others(self) -> None:
        self.others.selectRow(0)
        self.others.setFocus()

    def _on_screen(self) -> Cluster:
        assert self.cluster is not None
        return self.cluster

    def _selected_members(self) -> list[int]:
        if not (rows := self.members.selected_rows()):
            raise InputError(
                "First select records of the group, with the mouse or the arrow keys. Shift selects several."
            )
        return [self._on_screen().members[place] for place in rows]

    def _target(self) -> int:
        if not (rows := self.others.selected_rows()):
            raise InputError(f"First select a row under “Near this group”. {Command.RIVALS.key_text} goes there.")
        return self._targets[rows[0]]

    def _confirm(self) -> None:
        cluster = self._on_screen()
        if cluster.confirmed:
            self.groups.step(+1)
            return
        self._clusters.confirm(cluster)
        self._done(f"✓ Confirmed a group of {len(cluster.members):,}.", stay_with=())

    def _dissolve(self) -> None:
        self._clusters.dissolve(self._on_screen())
        self._done("✕ Broke up the group.", stay_with=())

    def _split(self) -> None:
        records = self._selected_members()
        self._clusters.split(records)
        self._done(f"Split off {counted(len(records), 'record')}.", set(self._on_screen().members) - set(records))

    def _merge(self) -> None:
        self._clusters.merge(self._on_screen().members[0], self._target())
        self._done("Merged the two groups.", self._on_screen().members)

    def _move(self) -> None:
        records = self._selected_members()
        self._clusters.move(records, self._target())
        self._done(f"Moved {counted(len(records), 'record')}.", set(self._on_screen().members) - set(records))

    def _done(self, what: str, stay_with: Collection[int]) -> None:
        """Show the group that now holds `stay_with`, or else the one that has taken this one's place in the list."""
        self.cluster = Cluster((min(stay_with),), None, False) if stay_with else None
        self.members.setFocus()
        self.desk.review.move_on_if_settled()
        self.desk.say(f"{what}  {Command.UNDO.key_text} undoes it.")
        self.desk.answered()


def _show_members(table: Table, workspace: Workspace, members: Sequence[int]) -> None:
    """Each value is marked where it departs from the commonest in its column."""
    records = [workspace.left.values(number) for number in members]
    names = [name for name in showing.leading_columns(workspace, "left") if any(each[name] for each in records)]
    rows = [
        [workspace.left.id_of(number), *("; ".join(each[name]) for name in names)]
        for number, each in zip(members, records, strict=True)
    ]
    table.set_rows(rows, ["Id", *names])
    for place, values in list(enumerate(zip(*table.rows, strict=True)))[1:]:
        usual = next(iter(Counter(filter(None, values)).most_common(1)), ("", 0))[0]
        for line, value in enumerate(values):
            if value and value != usual:
                table.mark_differences(line, place, usual)


def _show_mentions(table: Table, workspace: Workspace, members: Sequence[int]) -> None:
    """Nothing is marked, as no two passages are expected to agree."""
    names = showing.mention_columns(workspace)
    rows = (showing.mention_values(workspace, number) for number in members)
    table.set_rows((["; ".join(each[name]) for name in names] for each in rows), [name.title() for name in names])


def _chance(weight: float | None) -> str:
    return "" if weight is None or preferences.HIDE_SCORES.get() else chance(float(probability(np.array(weight))))
